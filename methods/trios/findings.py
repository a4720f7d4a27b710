"""Gather a trio test's verdicts, a block of regulators at a time, into a Network."""

from collections.abc import Callable
from typing import Any

import numpy as np

from harness.limits import require_memory
from harness.model import Dataset, Network
from harness.model.pairs import PairValues, Shortlist
from harness.model.result import Log

from .design import Trios

MOST_LOGGED = 100_000  # with more trios than this, the log keeps only those that give an edge

# Further columns of the log, for the trios with these rows of a block and these targets.
Describe = Callable[[np.ndarray, np.ndarray], dict[str, Any]]


class Findings:
    def __init__(
        self, data: Dataset, trios: Trios, shortlist: Shortlist | None, with_variants: bool = True
    ) -> None:
        self.data, self.trios, self.shortlist = data, trios, shortlist
        self.used = sorted(set(trios.anchors.ravel().tolist()) - {-1}) if with_variants else []
        self.first = len(self.used)
        count = self.first + len(data.phenotype_names)
        what, remedy = f"A network of {count:,} nodes", "A lower `keep` needs less."
        require_memory((2 if shortlist else 10) * count**2, what, "" if shortlist else remedy)
        self.marks, self.tested = np.zeros((2, count, count), bool)
        self.scores = np.zeros((0, 0) if shortlist else (count, count))
        self.tests = int(np.count_nonzero(trios.wanted))
        self.logs: list[Callable[[], dict[str, Any]]] = []

    def add(self, block: Trios, calls: np.ndarray, scores: np.ndarray) -> None:
        """From matrices of regulators by genes. A pair that is not wanted must score 0."""
        rows = block.regulators + self.first
        self.marks[rows, self.first :], self.tested[rows, self.first :] = calls, block.wanted
        if self.shortlist:
            kept = np.flatnonzero(block.wanted & self.shortlist.admits(scores))
            places, targets = np.divmod(kept, scores.shape[1])
            keys = rows[places] * len(self.marks) + self.first + targets
            self.shortlist.add(keys, scores.ravel()[kept])
        else:
            self.scores[rows, self.first :] = scores

    def add_variant_edges(self, block: Trios, reached: np.ndarray) -> None:
        """`reached` marks the genes that each regulator's variants act on."""
        rows, genes = np.nonzero(reached)
        own = block.anchors[rows]
        variants = np.searchsorted(self.used, own[own >= 0])
        ends = variants, np.repeat(genes + self.first, (own >= 0).sum(axis=1))
        self.marks[ends] = self.tested[ends] = True
        if not self.shortlist:
            self.scores[ends] = 1

    def add_log(self, block: Trios, describe: Describe, later: bool = False) -> None:
        """One block among several is described at once, to free its arrays, unless `later`."""

        def log() -> dict[str, Any]:
            calls = self.marks[block.regulators + self.first, self.first :]
            rows, targets = np.nonzero(block.wanted if self.tests <= MOST_LOGGED else calls)
            genes, variants = np.array(self.data.phenotype_names, object), self.data.variant_names
            own = [" ".join(variants[v] for v in row if v >= 0) for row in block.anchors]
            ends = {"source": genes[block.regulators[rows]], "target": genes[targets]}
            return {"variants": np.array(own, object)[rows], **ends, **describe(rows, targets)}

        self.logs.append(log if later or block is self.trios else log().copy)

    def network(self, **fields: Any) -> Network:
        data, logs, scores = self.data, self.logs, self.scores

        def log() -> dict[str, Any]:
            parts = [part() for part in logs]
            return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

        if self.shortlist:
            keys, values = self.shortlist.gathered()
            of_variants = np.flatnonzero(self.marks[: self.first])
            keys, values = (
                np.append(keys, of_variants),
                np.append(values, np.ones(len(of_variants))),
            )
            scores = PairValues.sparse(len(self.marks), keys, values)  # type: ignore[assignment]
            fields["notes"] = (self.shortlist.note,)
        names = tuple([data.variant_names[variant] for variant in self.used]) + data.phenotype_names
        extras = {"tests": Log(log, self.tests)}
        return Network(names, self.marks, scores, self.first, self.tested, extras=extras, **fields)
