"""How a sweep's methods did and were ranked, for the report and the terminal alike."""

import pandas as pd

from harness.errors import listing
from harness.metrics.definition import LEVEL
from harness.plugins.options import show
from harness.results.comparison import Comparison
from harness.results.folder import Results
from harness.text import counted, duration, series

COUNTS = ("failed", "skipped")


def means_and_losses(results: Results, metrics: list[str]) -> pd.DataFrame:
    counts = {count: results.means("seconds", value=count)["seconds"] for count in COUNTS}
    return results.means(*metrics).assign(**counts)


def with_time(table: pd.DataFrame) -> pd.DataFrame:
    """The seconds, in a unit that suits each."""
    return table.assign(seconds=table["seconds"].map(duration)).rename(columns={"seconds": "time"})


def ranking_rule(comparison: Comparison) -> str:
    metric, about = comparison.metric, comparison.results.describe(comparison.metric)
    measure = f"{metric} ({about.better} is better)"
    if comparison.by_distance:
        measure = f"the distance of each cell's {metric} from {about.nominal:g}"
    ranked, scored = len(comparison.ranked), len(comparison.scored)
    rule = f"Ranked by {measure}, averaged over the {counted(ranked, 'cell')} where it is defined"
    if ranked < scored:
        rule += (
            " and that every ranked method was given. The ranks and the paired differences leave "
            f"out {counted(scored - ranked, 'cell')} that only some were given"
        )
    rule += ". A run that failed or was skipped gets the worst score."
    if comparison.unpenalised and comparison.leaderboard[["failed", "skipped"]].any(axis=None):
        rule += f" Such runs are left out of {series(comparison.unpenalised)}."
    if absent := [name for name in comparison.results.methods if name not in comparison.entrants]:
        rule += f" There is no rank for {listing(absent)}, which ran on other cells."
    if len(comparison.breaches):
        rule += (
            f" A method whose {comparison.error_rate} is clearly above {LEVEL:g} in a cell without "
            "an effect ranks below every method with fewer such cells."
        )
    return rule


def tuning_summary(results: Results) -> str:
    if not (tuning := results.record.get("tuning")):
        return ""
    choices = []
    for name, tried in tuning["tried"].items():
        own = (item for item in tuning["chosen"].items() if item[0].startswith(f"{name}."))
        choices.append(f"{' '.join(f'{key}={show(value)}' for key, value in own)} (of {tried})")
    return f"Tuned on other data sets, from seed {tuning['seed']}: {', '.join(choices)}."
