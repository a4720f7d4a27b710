"""Step 1: modules of interacting genes that tell two groups of samples apart."""

import numpy as np

from harness.association.module_eqtls import Sets
from harness.errors import Unsuitable
from harness.model import Dataset
from harness.model.names import locate, pick, require_overlap
from harness.stats.correlation import standardised
from harness.stats.jit import kernel
from harness.stats.least_squares import extend
from harness.stats.manova import critical_pillai, hotelling
from harness.stats.vectors import dot

SMALLEST_GROUP = 3
SINGULAR = 1e-10


def find_modules(
    data: Dataset, *, bonding: float = 0.9, alpha: float = 0.05, size: int = 10
) -> dict[str, tuple[str, ...]]:
    """Each module's genes by its name, the most discriminative first.

    Every gene seeds a module, which grows along interactions that score above `bonding` for as long
    as Hotelling's test gives p < `alpha`, to at most `size` genes.
    """
    group = two_groups(data)
    pairs, scores = bonding_scores(data)
    pairs, scores = pairs[scores > bonding], scores[scores > bonding]
    count = len(data.phenotype_names)
    # A key orders candidates by falling score and then by gene, and is the gene modulo `count`.
    places = np.tile(np.unique(-scores, return_inverse=True)[1], 2)
    ends, keys = pairs.T.ravel(), places * count + pairs.T[::-1].ravel()
    order = np.lexsort((keys, ends))
    starts = np.searchsorted(ends[order], np.arange(count + 1))
    units = standardised(data.phenotypes.T)
    shifts = units @ standardised(group[None].astype(float))[0]
    critical = critical_pillai(alpha, np.arange(1, size + 1), data.effective_n)
    grown = np.sort(_grow(units, shifts, starts, keys[order], critical), axis=1)
    found = [pick(data.phenotype_names, row[row >= 0]) for row in np.unique(grown, axis=0)]
    modules = {str(number): genes for number, genes in enumerate(found) if len(genes) > 1}
    p = module_tests(data, modules)["p"]
    ranked = sorted(zip(p, modules.values()), key=lambda module: module[0])
    return {f"M{number}": genes for number, (_, genes) in enumerate(ranked, 1)}


def bonding_scores(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The distinct interactions among the genes, as pairs of columns, and their scores.

    A score is the larger of two percentiles: of the correlation, and of its change between groups.
    """
    if data.interactome is None:
        raise Unsuitable("Finding modules needs an interactome.")
    group, names = two_groups(data), data.phenotype_names
    listed = [gene for pair in data.interactome for gene in pair]
    require_overlap(names, "genes", list(dict.fromkeys(listed)), "the interactome")
    find = {name: column for column, name in enumerate(names)}.get
    low, high = np.sort(np.array([find(gene, -1) for gene in listed]).reshape(-1, 2), axis=1).T
    codes = np.unique((low * len(names) + high)[(low >= 0) & (low < high)])
    pairs = np.column_stack(np.divmod(codes, len(names)))
    overall, inside, outside = (
        _paired_products(standardised(np.compress(samples, data.phenotypes.T, axis=1)), pairs)
        for samples in (np.ones(data.n, bool), group, ~group)
    )
    return pairs, np.maximum(_percentiles(abs(overall)), _percentiles(abs(inside - outside)))


def module_tests(data: Dataset, modules: Sets) -> dict[str, np.ndarray]:
    """Hotelling's `t2` and `p` for each module; NaN without sample groups."""
    tests = np.full((len(modules), 3), np.nan)
    if data.group is not None:
        genes = [gene for own in modules.values() for gene in own]
        ends = np.cumsum([len(own) for own in modules.values()], dtype=np.int64)
        for module, rows in enumerate(np.split(locate(genes, data.phenotype_names, "gene"), ends)):
            if len(rows):
                tests[module] = hotelling(
                    data.phenotypes.T[rows], data.group, data.effective_n, data.group_inflation
                )
    return {"t2": tests[:, 0], "p": tests[:, 2]}


def two_groups(data: Dataset) -> np.ndarray:
    if data.group is None:
        raise Unsuitable("assembly needs two groups of samples to find or compare modules.")
    cases = int(data.group.sum())
    if min(cases, data.n - cases) < SMALLEST_GROUP:
        raise Unsuitable(
            f"Each group needs at least {SMALLEST_GROUP} samples; "
            f"they have {cases:,} and {data.n - cases:,}."
        )
    return data.group


def _percentiles(values: np.ndarray) -> np.ndarray:
    """Average ranks, over the count."""
    _, which, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (ties.cumsum() - (ties - 1) / 2)[which] / len(values)


@kernel
def _paired_products(units: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    products = np.empty(len(pairs))
    for pair in range(len(pairs)):
        products[pair] = dot(units[pairs[pair, 0]], units[pairs[pair, 1]])
    return products


@kernel
def _grow(
    units: np.ndarray,
    shifts: np.ndarray,
    starts: np.ndarray,
    keys: np.ndarray,
    critical: np.ndarray,
) -> np.ndarray:
    """A row of genes for each seed, padded with −1. `shifts` are correlations with the group."""
    count, most = len(units), len(critical)
    modules = np.full((count, most), -1)
    matrix, work = np.ones((most + 1, most + 1)), np.empty((most + 1, most + 1))
    slots, cursors = np.arange(most + 1), np.empty(most, np.int64)  # the last slot is the group's
    tried, turn = np.zeros(count, np.int64), 0
    for seed in range(count):
        module, size, candidate = modules[seed], 0, seed
        while candidate >= 0 and size < most:
            module[size] = candidate
            for member in range(size + 1):
                matrix[member, size] = dot(units[module[member]], units[candidate])
            matrix[size, most] = shifts[candidate]
            regular = extend(matrix, size, slots, size, work) > SINGULAR
            rss = extend(matrix, most, slots, size + 1, work)
            if regular and (size == 0 or SINGULAR < rss < 1 - critical[size]):
                size, turn = size + 1, turn + 1
                for member in range(size):
                    tried[module[member]], cursors[member] = turn, starts[module[member]]
            else:
                module[size] = -1
            # Each member's neighbours are sorted, so the next candidate heads one of their lists.
            best = -1
            for member in range(size):
                end = starts[module[member] + 1]
                while cursors[member] < end and tried[keys[cursors[member]] % count] == turn:
                    cursors[member] += 1
                if cursors[member] < end and (best < 0 or keys[cursors[member]] < best):
                    best = keys[cursors[member]]
            candidate = best % count if best >= 0 else -1
            if candidate >= 0:
                tried[candidate] = turn
    return modules
