"""How a sweep's methods were ranked, in words for the report and the terminal alike."""

from harness.metrics.definition import LEVEL
from harness.plugins.options import show
from harness.results.comparison import Comparison
from harness.results.folder import Results
from harness.text import counted


def ranking_rule(comparison: Comparison) -> str:
    metric, about = comparison.metric, comparison.results.describe(comparison.metric)
    measure = f"{metric} ({about.better} is better)"
    if comparison.by_distance:
        measure = f"the distance of each cell's {metric} from {about.nominal:g}"
    rule = (
        f"Ranked by {measure}, averaged over the {counted(len(comparison.ranked), 'cell')} where "
        "it is defined and that every method was given. "
        "A failed or skipped run earns the worst score."
    )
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
