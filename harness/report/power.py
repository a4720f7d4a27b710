"""What `power` writes and prints."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from harness.files.output import write_csv
from harness.power.edges import label
from harness.power.search import Answer
from harness.report.text import print_frame
from harness.terminal import say

SUSPECT = 0.1  # a false-positive rate surely above it is pointed out
PANELS = 24  # in one figure
MEANING = (
    "n is the smallest sample size tried at which the whole 95% interval of the power reaches "
    "{target:g}. The sample size that is really needed lies in the range beside it. Power is the "
    "chance of finding the edge in the right direction. The false-positive rate is the chance of "
    "making the same call when the edge has been removed from the simulation."
)


def power_table(answers: Sequence[Answer]) -> pd.DataFrame:
    rows = []
    for answer in answers:
        curve = answer.curve
        power = curve.found[curve.best]
        rows.append(
            _identity(answer)
            | {"n": curve.n, "n_low": curve.n_low, "measured_at": curve.best, "power": power.value}
            | dict(zip(("power_low", "power_high"), power.interval))
            | {"fpr": answer.false.value}
            | dict(zip(("fpr_low", "fpr_high"), answer.false.interval))
            | {"fpr_any_direction": answer.false_joined.value, "note": _note(answer)}
        )
    return pd.DataFrame(rows).astype({"n": "Int64", "n_low": "Int64"})


def curve_table(answers: Sequence[Answer]) -> pd.DataFrame:
    return pd.DataFrame(
        _identity(answer)
        | {"n": n, "replicates": rate.replicates, "power": rate.value}
        | dict(zip(("power_low", "power_high"), rate.interval))
        | {"joined": answer.curve.joined[n].value}
        for answer in answers
        for n, rate in sorted(answer.curve.found.items())
    )


def write_power(
    answers: Sequence[Answer], notes: Sequence[str], folder: Path, command: str, report: bool
) -> None:
    write_csv(power_table(answers), folder / "power.csv")
    write_csv(curve_table(answers), folder / "curve.csv")
    if not report:
        return
    from harness.report.chart import Chart
    from harness.report.page import Page

    page = Page(folder, "How many samples?", MEANING.format(target=answers[0].curve.target))
    page.table(_shown(answers).assign(note=[*map(_note, answers)]), None, "As in power.csv.")
    for note in notes:
        page.text(note)
    curves = curve_table(answers).rename(columns={"n": "Sample size"})
    curves["Edge"] = [_title(answer) for answer in answers for _ in answer.curve.found]
    found = curves.assign(metric="Power", nominal=answers[0].curve.target)
    found = found.rename(columns={"power_low": "low", "power_high": "high"})
    table = pd.concat([found, curves.assign(metric="Joined either way", power=curves["joined"])])
    caption = (
        "Power, with its 95% interval and its target, and how often the pair gets an edge in any "
        "direction."
    )
    for number, rows in table.groupby(table["Edge"].factorize()[0] // PANELS):
        chart = Chart(rows, "power", x="Sample size", col="Edge")
        page.chart(chart, f"power_{number + 1}" if number else "power", caption)
    page.command(command)
    page.write()


def print_power(answers: Sequence[Answer], notes: Sequence[str]) -> None:
    shown = _shown(answers)
    print_frame(shown, shown.shape[1] - 4)
    say()
    for answer in answers:
        if note := _note(answer):
            say(f"{_title(answer, ', ')}, {answer.method}: {note}")
    say("\n".join([*notes, MEANING.format(target=answers[0].curve.target)]))


def _identity(answer: Answer) -> dict[str, object]:
    setting: dict[str, object] = {"setting": answer.setting} if answer.setting else {}
    return setting | {"method": answer.method, "source": answer.edge[0], "target": answer.edge[1]}


def _title(answer: Answer, separator: str = "\n") -> str:
    return separator.join(filter(None, (label(answer.edge), answer.setting)))


def _note(answer: Answer) -> str:
    notes = [] if answer.curve.n else [answer.curve.why_not()]
    if n := answer.curve.relapse:
        power = answer.curve.found[n].value
        notes.append(f"A larger study is not safer: power falls to {power:.2f} at n = {n:,}.")
    if not answer.edge.directed:
        notes.append(
            "The edge has no direction, so power is the chance of finding it in any direction. "
            "Give it one with --edge A,B."
        )
    if answer.false.interval[0] > SUSPECT:
        notes.append(
            f"The edge is also found in {answer.false.value:.0%} of simulated studies that lack "
            "it, so finding it is weak evidence."
        )
    return " ".join(notes)


def _shown(answers: Sequence[Answer]) -> pd.DataFrame:
    return pd.DataFrame(
        ({"setting": answer.setting} if answer.setting else {})
        | {
            "method": answer.method,
            "edge": label(answer.edge),
            "n": f"{curve.n:,}" if curve.n else "none",
            "range": f"{curve.n_low:,}–{curve.n:,}" if curve.n else "–",
            "power": f"{curve.found[curve.best].value:.3f}",
            "false-positive rate": f"{answer.false.value:.3f}",
        }
        for answer in answers
        for curve in [answer.curve]
    )
