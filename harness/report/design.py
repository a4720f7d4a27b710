"""A sweep's design in one paragraph, for the methods section of a paper."""

from __future__ import annotations

from math import prod

from harness.errors import listing
from harness.plugins.catalog import names
from harness.plugins.options import show
from harness.results.folder import Results
from harness.results.labels import within_sentence
from harness.text import counted, series


def design_paragraph(results: Results) -> str:
    """It leaves out a built-in method's defaults, since its version settles those."""
    units, record = results.units, results.record
    given = set[str]().union(*results.config["grids"])
    values = {key: [*map(show, units[key].dropna().unique().tolist())] for key in results.settings}
    varied, fixed, methods = [], [], []
    for key in (key for key in values if "." in key and values[key] not in ([], ["null"])):
        if key in results.varied:
            varied.append(f"{within_sentence(results.label(key))} ({listing(values[key], 20)})")
        else:
            fixed.append(f"{key} = {next(value for value in values[key] if value != 'null')}")
    for label, about in record["methods"].items():
        name, options = about["name"], about["options"]
        keys = [key for key in options if f"{name}.{key}" in given or name != about["source"]]
        text = ", ".join(f"{key} = {show(options[key])}" for key in keys)
        if (base := about["source"].partition("@")[0]) != name and base in names("method"):
            text = f"{base} with {text}" if text else base
        methods.append(f"{name} ({text})" if text else label)
    sizes, cells = units["replicates"], units.groupby("cell")["replicates"].max()
    least = f"{sizes.min():,} to " if sizes.nunique() > 1 else ""
    graphs = f", on {_named('graph', values['topology'])}" if values["topology"] else ""
    seeds = _named("root seed", values.get("seed", [str(record["seed"])]))
    crossed = len(cells) >= prod(len(values[key]) for key in results.varied)
    sentences = [
        f"Data sets were made by {_named('generator', values['data'])} of mendelbench{graphs}.",
        f"The cells differed in {series(varied)}." if varied else "",
        "" if crossed else "Not every combination was run; config.yaml lists those that were.",
        f"We set {series(fixed)}." if fixed else "",
        f"This gave {counted(len(cells), 'cell')} and {counted(cells.sum(), 'data set')},",
        f"from {seeds}. We ran {_named('method', methods)}. Other options had their defaults.",
        f"A method was given {least}{counted(sizes.max(), 'replicate')} of a cell,",
        "and a replicate was the same data set for every method.",
        f"The software was {series(map(' '.join, record['versions'].items()))}.",
    ]
    return " ".join(filter(None, sentences))


def _named(noun: str, items: list[str]) -> str:
    return f"the {noun if len(items) == 1 else noun + 's'} {series(items)}"
