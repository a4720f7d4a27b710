"""Which method to use on a user's data: the table and the recommendation of `compare`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from harness.errors import listing
from harness.metrics.summary import Z95
from harness.results.folder import Results
from harness.text import counted

# The names of the cells that hold the real data.
WHOLE, HALVES, SHUFFLED = "all samples", ("first half", "second half"), "shuffled genotypes"

MOST_FALSE = 0.25  # of a trusted method's calls on the twin
LEAST_RECALL, LEAST_CALLS = 0.01, 10  # over all the twins, or the false share says too little
LEAST_REPLICATION = 0.2
MOST_SHUFFLED = 0.1  # of the calls, left after shuffling, if they rest on the genotypes
FEW_CALLS = 5  # in a half of the samples, below which a share of them says nothing
USEFUL_RANKING = 5  # times the AUPR of chance
COLUMNS = {
    "aupr": "how well the method ranks the edges that were planted in the twin, a simulated copy "
    "of your data",
    "fdr": "the share of its calls on a twin that are false, averaged over the twins; a twin on "
    "which it calls nothing counts as 0, and if it never calls anything there is no value. The "
    "recommendation pools the calls of all the twins, so its share can differ",
    "shuffled_edges": "the number of edges that it calls in your data after the genotypes are "
    "shuffled among the samples",
    "replication": "the share of its calls in one half of your samples that it also makes in the "
    "other half, with the same direction",
    "edges": "the number of edges that it calls in your data",
    "recall": "the share of the planted edges that it calls",
    "aupr_se": "the standard error of aupr over the twins",
    "problem": "why it failed or was skipped, if it was",
}


@dataclass(eq=False)
class Advice:
    """`table` has a row per method, best first, and `recommendation` says what follows from it."""

    results: Results  # of the sweep underneath
    samples: int
    notes: Sequence[str]  # what was done to the data

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._measures[list(COLUMNS)].reset_index()

    @cached_property
    def chance(self) -> float:
        """The AUPR of a random ranking on the twin."""
        return float(self._twins["chance"].mean())

    @cached_property
    def trusted(self) -> list[str]:
        """The methods whose calls pass every check, from the one that finds most."""
        rows = self._measures
        doubted = (rows["replication"] < LEAST_REPLICATION) & (rows["half_calls"] >= FEW_CALLS)
        passed = rows[(rows["false_share"] <= MOST_FALSE) & ~doubted & rows["problem"].isna()]
        return list(passed.sort_values("recall", ascending=False, kind="stable").index)

    @property
    def recommendation(self) -> str:
        if self._measures["aupr"].isna().all():
            return "No method could run on these data, so none can be recommended."
        return " ".join(filter(None, (self._on_calls(), self._on_doubts(), self._on_ranking())))

    def __repr__(self) -> str:
        return f"{self.table.round(3).to_string(index=False)}\n\n{self.recommendation}"

    def _on_calls(self) -> str:
        if not self.trusted:
            text = f"No method can be trusted to call edges with {self.samples:,} samples."
            callers = self._measures["false_share"].dropna()
            if callers.empty:
                return (
                    f"{text} None of them called enough edges in the twin, a simulated copy of "
                    "your data, to be judged."
                )
            best = self._measures.loc[callers.idxmin()]
            if best["false_share"] > MOST_FALSE:
                return (
                    f"{text} Of the methods that found enough edges to be judged, {best.name} was "
                    f"the most careful, and it was wrong in {best['false_share']:.0%} of its "
                    "calls on the twin, a simulated copy of your data."
                )
            if pd.notna(best["problem"]):
                return (
                    f"{text} {best.name} did well on the twin, a simulated copy of your data, but "
                    "some of its runs failed or were skipped."
                )
            return (
                f"{text} {best.name} did well on the twin, a simulated copy of your data, but "
                f"only {best['replication']:.0%} of its calls in one half of your samples were "
                "repeated in the other half."
            )
        best = self._measures.loc[self.trusted[0]]
        text = (
            f"Use {best.name} to call edges. On the twins, which are simulated copies of your "
            f"data, it found {best['recall']:.0%} of the planted edges, and "
            f"{best['false_share']:.0%} of all its calls together were false."
        )
        if not best["edges"]:
            return (
                f"{text} It calls no edge in your data, so any real effects are probably weaker "
                "than the planted ones."
            )
        text += f" It calls {counted(int(best['edges']), 'edge')} in your data"
        if pd.notna(best["shuffled_edges"]):
            text += f", and {best['shuffled_edges']:,.0f} with the genotypes shuffled"
        if best["half_calls"] < FEW_CALLS:
            return (
                f"{text}. In half of the samples it calls too few edges to check whether they "
                "replicate."
            )
        return (
            f"{text}. Of its calls in one half of the samples, {best['replication']:.0%} are "
            "repeated in the other half."
        )

    def _on_doubts(self) -> str:
        """A real hub that survives in the twin makes true calls look false there."""
        rows = self._measures
        repeats = (rows["replication"] >= LEAST_REPLICATION) & (rows["half_calls"] >= FEW_CALLS)
        needs_genotypes = rows["shuffled_edges"] < MOST_SHUFFLED * rows["edges"]
        if self.trusted or not (names := list(rows.index[repeats & needs_genotypes])):
            return ""
        return (
            f"However, the calls of {listing(names)} do replicate between the two halves of your "
            "samples, and nearly all disappear when the genotypes are shuffled. They may come "
            "from real hub regulators, which the twin counts as false. They may also come from a "
            "trans-eQTL hotspot that lies next to a gene that is not its cause."
        )

    def _on_ranking(self) -> str:
        rows = self._measures
        best, lift = rows.iloc[0], rows["aupr"].iloc[0] / self.chance
        if lift < USEFUL_RANKING:
            return (
                "No method ranks the pairs much better than chance: the best AUPR is "
                f"{best['aupr']:.3f}, and a random ranking gets {self.chance:.3f}."
            )
        text = (
            f"To rank pairs for follow-up, use {best.name}: its AUPR is {best['aupr']:.2f}, which "
            f"is {lift:.0f} times that of chance."
        )
        scores = self._twins.pivot(index="replicate", columns="method", values="aupr")
        behind = scores.rsub(scores[best.name], axis=0).drop(columns=best.name)
        if close := list(behind.columns[behind.mean() <= Z95 * behind.sem()]):
            text += f" On the twins, it was not significantly better than {listing(close)}."
        return text

    @cached_property
    def _twins(self) -> pd.DataFrame:
        return self._runs[self._runs["data"] == "twin"]

    @cached_property
    def _runs(self) -> pd.DataFrame:
        """A column is absent from the sweep's table if no run has a value for it."""
        runs = self.results.replicates
        wanted = ("aupr", "fdr", "recall", "calls", "chance")
        return runs.assign(**{name: np.nan for name in wanted if name not in runs})

    @cached_property
    def _measures(self) -> pd.DataFrame:
        twins, real = self._twins, self._runs[self._runs["data"] == "files"]
        # A method may rightly decline a control that has no instrument left. It then calls nothing.
        problems = self.results.problems
        excused = problems["data.name"].isin([SHUFFLED, *HALVES]) & problems["status"].eq("skipped")
        callers = real["calls"].notna().groupby(real["method"]).transform("any")
        real = real.assign(calls=real["calls"].mask(callers & real["status"].eq("skipped"), 0))

        def calls_in(*controls: str) -> pd.Series:
            return real[real["data.name"].isin(controls)].groupby("method")["calls"].mean()

        by_method = twins.assign(false=twins["fdr"] * twins["calls"]).groupby("method")
        ranked = twins["aupr"].notna().groupby(twins["method"]).transform("any")
        # A twin on which a method failed earns it nothing, or failing would pay.
        aupr = twins["aupr"].mask(ranked & twins["aupr"].isna(), 0).groupby(twins["method"])
        calls, recall = by_method["calls"].sum(), by_method["recall"].mean()
        judged = (calls >= LEAST_CALLS) & (recall >= LEAST_RECALL)
        columns = {
            "aupr": aupr.mean(),
            "aupr_se": aupr.sem(),
            "fdr": by_method["fdr"].mean().where(calls > 0),
            "false_share": by_method["false"].sum() / calls.where(judged),
            "recall": recall,
            "edges": calls_in(WHOLE),
            "shuffled_edges": calls_in(SHUFFLED),
            "half_calls": calls_in(*HALVES),
            "replication": self._replication(),
            "problem": problems[~excused].groupby("method")["message"].first(),
        }
        table = pd.DataFrame(columns, index=pd.Index(self.results.methods, name="method"))
        return table.sort_values("aupr", ascending=False, kind="stable")

    def _replication(self) -> pd.Series:
        """An undirected call is repeated only by an undirected one."""
        edges, units = self.results.table("edges"), self.results.units
        if edges.empty:
            return pd.Series(dtype=float)
        edges = edges[["unit", "source", "target", "kind", "directed", "undirected"]]
        genes = set(edges["source"][edges["kind"] == "gene"])
        edges = edges[edges["source"].isin(genes) & edges["target"].isin(genes)]
        once = (edges["undirected"] > 0) & (edges["source"] < edges["target"])
        calls = edges[(edges["directed"] > 0) | once]
        calls = calls.merge(units.loc[units["data.name"].isin(HALVES), ["unit", "method"]])
        same = ["method", "source", "target", "directed"]
        return calls.duplicated(same, keep=False).groupby(calls["method"]).mean()
