"""How often each pair of genes is got wrong, from the tally of calls."""

from __future__ import annotations

import numpy as np
import pandas as pd

CALLS = ["forward", "backward", "undirected"]


def pair_outcomes(edges: pd.DataFrame, units: pd.DataFrame) -> pd.DataFrame:
    """A row per topology, pair and method: the share that is `wrong`, and `how` it mostly is.

    `units` gives each unit's `topology`, `method` and number of `scored` data sets.
    """
    units = units[units["unit"].isin(edges["unit"])]
    genes = edges["source"][edges["kind"] == "gene"]
    edges = edges[(edges["kind"] == "gene") & edges["target"].isin(genes)]
    edges = edges[edges["source"] != edges["target"]].merge(units[["unit", "topology", "method"]])
    ahead = edges["source"] < edges["target"]
    edges = edges.assign(
        a=edges["source"].where(ahead, edges["target"]),
        b=edges["target"].where(ahead, edges["source"]),
        forward=edges["directed"] * ahead,
        backward=edges["directed"] * ~ahead,
        undirected=edges["undirected"] * ahead,
        a_to_b=edges["true"] & ahead,
        b_to_a=edges["true"] & ~ahead,
    )
    pair = ["topology", "a", "b"]
    table = edges.groupby(pair, as_index=False)[["a_to_b", "b_to_a"]].any()
    table = table.merge(units.groupby(["topology", "method"], as_index=False)["scored"].sum())
    counts = edges.groupby([*pair, "method"], as_index=False)[CALLS].sum()
    table = table.merge(counts, how="left").fillna(dict.fromkeys(CALLS, 0))

    shares = table[CALLS].to_numpy(float) / table[["scored"]].to_numpy()
    shares = np.column_stack([1 - shares.sum(axis=1), shares])  # columns are marks, as in `truth`
    truth = (table["a_to_b"] + 2 * table["b_to_a"].astype(int)).to_numpy()
    shares[np.arange(len(table)), truth] = 0
    usual = shares.argmax(axis=1)
    how = np.select(
        [truth == 0, usual == 0, usual == 3, truth == 3],
        ["joined", "missed", "undirected", "directed"],
        "reversed",
    )
    forms = ("{} and {} (no edge)", "{} → {}", "{1} → {0}", "{} – {}")
    names = [forms[marks].format(a, b) for marks, a, b in zip(truth, table["a"], table["b"])]
    return table[["topology", "method"]].assign(pair=names, wrong=shares.sum(axis=1), how=how)
