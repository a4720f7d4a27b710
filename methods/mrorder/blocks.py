"""Fit a whole transcriptome a block at a time."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from harness.limits import require_pairs
from harness.model import Dataset, Network
from harness.model.names import locate, pick
from harness.model.pairs import pairs_kept
from harness.stats.correlation import standardised
from harness.stats.imputation import mean_filled

from .hotspots import hotspot_table, hotspots_of
from .joining import JOINED, Rows, joined_network, joined_tables
from .network import network_of
from .posterior import Posterior
from .screening import Block, blocks_of, row_slices
from .study import Study, study_of
from .totals import (
    Profiles,
    likely_steps,
    pair_log_odds,
    profiles_of,
    total_scores,
    with_overlooked,
)

NEGLIGIBLE = 1e-3  # a block's probabilities under this are not kept


def network_in_blocks(data: Dataset, fit: Callable[[Study], Posterior], fdr: float) -> Network:
    """Each block answers for the edges that end at its members."""
    genes, part_of = data.phenotype_names, _Parts(data)
    require_pairs(3 if pairs_kept(len(genes), None) else 30, len(genes), "mrorder")
    profiles = profiles_of(data.phenotypes.T, _cis_predictions(part_of), data.effective_n)
    regulators = data.prior.regulators if data.prior else None
    candidates = np.isin(genes, regulators or genes)
    blocks = blocks_of(profiles, candidates)

    calls, chances, tables, hotspots, hidden = [], [], [], [], 0.0
    for block in blocks:
        part = part_of(np.concatenate(block))
        posterior = fit(study_of(part).as_block(len(block.members), len(genes)))
        network = network_of(part, posterior, fdr)
        calls.append(_calls_into(network, pick(genes, block.members)))
        chances.append(_chances_into(block, posterior))
        tables.append({name: network.extra(name) for name in JOINED})
        hotspots += hotspots_of(part, posterior.first)
        hidden += 0 if network.reciprocal else posterior.hidden / len(blocks)
    values, sources, targets = map(np.concatenate, zip(*chances))
    edges = sparse.csr_array((values, (sources, targets)), shape=(len(genes),) * 2)

    called = pd.concat(calls).sort_values("score", ascending=False, kind="stable")
    whole = joined_network(data, called, _scored_rows(profiles, edges, hidden), network.reciprocal)
    whole.extras = joined_tables(tables)
    whole.extras["hotspots"] = hotspot_table(hotspots, profiles, genes, candidates)
    note = (
        f"The {len(genes):,} genes were screened and fitted in {len(blocks):,} blocks, each gene "
        "beside the genes that it follows most closely."
    )
    whole.notes = (note, *whole.notes)
    return whole


class _Parts:
    """Cuts out some genes with their instruments, or else the variants that explain them best."""

    def __init__(self, data: Dataset) -> None:
        self.data, names = data, data.variant_names
        self.own: list[list[int]] = [[] for _ in data.phenotype_names]
        if data.instruments:
            column = {name: index for index, name in enumerate(names)}
            for own, gene in zip(self.own, data.phenotype_names):
                own += (column[name] for name in data.instruments.get(gene, ()))
        elif names:
            levels = standardised(data.phenotypes.T).astype(np.float32)
            for rows in row_slices(len(names)):
                calls = standardised(mean_filled(data.columns[rows])).astype(np.float32)
                for variant, gene in enumerate(abs(calls @ levels.T).argmax(axis=1), rows.start):
                    self.own[gene].append(variant)

    def __call__(self, genes: np.ndarray) -> Dataset:
        variants = np.unique([variant for gene in genes for variant in self.own[gene]])
        return self.data.keep(variants.astype(int), genes)


def _cis_predictions(part_of: _Parts) -> np.ndarray:
    predicted = np.zeros(part_of.data.phenotypes.T.shape, np.float32)
    for rows in row_slices(len(predicted)):
        study = study_of(part_of(np.arange(len(predicted))[rows]))
        predicted[rows.start + study.genes] = study.predicted
    return predicted


def _calls_into(network: Network, members: tuple[str, ...]) -> pd.DataFrame:
    """A row for each mark of the edges that end at a member. An undirected edge has two."""
    edges = network.edges
    edges = edges[
        edges["target"].isin(members) | ~edges["directed"] & edges["source"].isin(members)
    ]
    back = edges[~edges["directed"]].rename(columns={"source": "target", "target": "source"})
    ends = (locate(back[end], network.names, "column") for end in ("source", "target"))
    return pd.concat([edges, back.assign(effect=network.details["effect"][*ends])])


def _chances_into(block: Block, posterior: Posterior) -> tuple[np.ndarray, ...]:
    """The probabilities of the edges that end at a member, with their sources and targets."""
    study = posterior.first.chain.study
    sources, targets = np.nonzero((posterior.edges > NEGLIGIBLE) & ~study.guests)
    genes = np.concatenate(block)[study.genes]
    return posterior.edges[sources, targets], genes[sources], genes[targets]


def _scored_rows(profiles: Profiles, edges: sparse.csr_array, hidden: float) -> Iterator[Rows]:
    steps = likely_steps(edges)
    for sources in row_slices(edges.shape[0]):
        own, log_odds = edges[sources].toarray(), pair_log_odds(profiles, sources)
        scores = with_overlooked(own, log_odds, hidden)
        np.fill_diagonal(scores[:, sources], 0)
        yield Rows(sources, scores, total_scores(own, steps, log_odds))
