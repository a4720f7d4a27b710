"""Score a prediction against a truth. Genes are matched by name.

mendelbench score network/edges.csv data/truth.csv
mendelbench score network data/truth.csv          (the calls, ranked by scores.csv)
mendelbench score ranked_list.txt DREAM_gold.tsv
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import DONE
from harness.cli.extras import hooks

TELLING_COLUMNS = {"targets": {"gene", "downstream"}, "markers": {"set", "variant"}}


def declare(parser: ArgumentParser) -> None:
    flag = parser.add_argument
    flag("prediction", type=Path, metavar="PREDICTION", help="a table, or a folder from `infer`")
    flag("truth", type=Path, metavar="TRUTH", help="truth.csv, or a reference network")
    flag("--json", action="store_true", help="print the metrics in full, as JSON")
    for add in hooks("declare_score"):
        add(parser)


def execute(arguments: Namespace) -> int:
    import json

    from harness.analysis.job import read_for, truth_for
    from harness.plugins.catalog import built_in
    from harness.plugins.task import score
    from harness.report.inference import print_metrics

    name, path = _task_of(arguments.prediction)
    task = built_in("task", name)
    result = read_for(task, "read_result", path)
    truth = truth_for(task, arguments.truth)
    metrics = score(result, truth)
    if name == "network" and result.tested is None:
        metrics["tested"] = float("nan")  # a list of edges does not say
    for more in hooks("score"):
        metrics |= more(arguments, result, truth) or {}
    if arguments.json:
        print(json.dumps({key: None if v != v else v for key, v in metrics.items()}, indent=1))
    else:
        print_metrics(metrics)
    return DONE


def _task_of(path: Path) -> tuple[str, Path]:
    from harness.files.tables import open_sheet, plain

    if path.is_dir():
        files = ((task, path / f"{task}.csv") for task in TELLING_COLUMNS)
        found = [entry for entry in files if entry[1].is_file()]
        return found[0] if found and not (path / "edges.csv").is_file() else ("network", path)
    header = {*map(plain, open_sheet(path).header)}
    return next((task for task, own in TELLING_COLUMNS.items() if own <= header), "network"), path
