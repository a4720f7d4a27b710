"""Join the results of a whole transcriptome's blocks into one network."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from harness.model import Dataset, Network
from harness.model.names import locate
from harness.model.pairs import PairValues, Shortlist

from .calls import CALLED

JOINED = "regulators", "factors", "confounded"  # the tables of each block that are put together


class Rows(NamedTuple):
    """The scores of some source genes against every gene."""

    sources: slice
    scores: np.ndarray
    totals: np.ndarray


@dataclass(frozen=True)
class _EitherWay:
    """The probability that two nodes are joined, for the pairs that are asked for."""

    scores: Any

    def __getitem__(self, pairs: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        reverse = np.nan_to_num(self.scores[pairs[::-1]])
        return np.asarray(np.minimum(self.scores[pairs] + reverse, 1))


def joined_network(
    data: Dataset, called: pd.DataFrame, rows: Iterable[Rows], reciprocal: bool
) -> Network:
    """`called` has a row for each mark. Only the variants with an edge become nodes."""
    variants = tuple(filter({*called["source"]}.__contains__, data.variant_names))
    names, first = variants + data.phenotype_names, len(variants)
    size, notes = len(names), []
    sources, targets = (locate(called[end], names, "column") for end in ("source", "target"))
    keys, marks = sources * size + targets, np.zeros((size, size), bool)
    marks[sources, targets] = True
    variant_keys, variant_scores = keys[sources < first], called["score"][sources < first]

    scores: Any
    totals: Any
    if shortlist := Shortlist.for_genes(size - first, None, CALLED / 2):
        for part in rows:
            genes = np.arange(first, size)
            shortlist.add(*map(np.ravel, (genes[part.sources, None] * size + genes, *part[1:])))
        kept, values, of_paths = shortlist.gathered()
        kept = np.append(kept, variant_keys)
        scores = PairValues.sparse(size, kept, np.append(values, variant_scores))
        totals = PairValues.sparse(size, kept, np.append(of_paths, np.nan * variant_scores))
        notes.append(f"Only the edges and the best {shortlist.most:,} pairs keep their scores.")
    else:
        scores, totals = np.zeros((size, size)), np.full((size, size), np.nan, np.float32)
        scores.flat[variant_keys] = variant_scores
        for part in rows:
            scores[first:, first:][part.sources] = part.scores
            totals[first:, first:][part.sources] = part.totals
    details = {
        "probability": scores if reciprocal else _EitherWay(scores),
        "evidence": PairValues.sparse(size, keys, called["evidence"].to_numpy(object)),
        "effect": PairValues.sparse(size, keys, called["effect"].to_numpy()),
        "standardised": np.broadcast_to(True, marks.shape),
        "total_score": totals,
    }
    return Network(names, marks, scores, first, None, reciprocal, details, notes=tuple(notes))


def joined_tables(blocks: list[dict[str, pd.DataFrame]]) -> dict[str, Any]:
    """A regulator is described by the block that holds most of its targets.

    Every block finds the same factors, so only the first one's are listed.
    """
    regulators, causes, confounded = (
        pd.concat([tables[name] for tables in blocks], keys=range(len(blocks))) for name in JOINED
    )
    regulators = regulators.sort_values("targets", ascending=False, kind="stable")
    regulators["targets"] = regulators.groupby("regulator")["targets"].transform("sum").astype(int)
    causes = causes[(causes["kind"] == "activity") | (causes.index.get_level_values(0) == 0)]
    tables = {
        "regulators": (regulators.drop_duplicates("regulator"), "targets"),
        "factors": (causes, "variance"),
        "confounded": (confounded.drop_duplicates(["gene", "other"]), "probability"),
    }
    return {
        name: table.sort_values(by, ascending=False, kind="stable").to_dict("list")
        for name, (table, by) in tables.items()
    }
