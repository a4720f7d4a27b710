"""Show what is built in, or one item with its options.

mendelbench list methods
mendelbench list data linear
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from harness.cli import DONE
from harness.errors import unknown
from harness.plugins.catalog import CONF, ENTRY_POINTS, find, installed, names, read_conf
from harness.plugins.options import show
from harness.terminal import print_table

GROUPS = {
    "methods": "method",
    "topologies": "topology",
    "data": "data",
    "experiments": "experiment",
    "papers": "paper",
    "metrics": "task",
}
TRAITS = ("task", "needs", "uses", "tolerates", "data", "topology")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("group", nargs="?", metavar="|".join(GROUPS))
    parser.add_argument("name", nargs="?", metavar="NAME")


def execute(arguments: Namespace) -> int:
    plurals = {group: plural for plural, group in GROUPS.items()}
    heading, name = plurals.get(arguments.group, arguments.group), arguments.name
    if heading is not None and heading not in GROUPS:  # a bare NAME
        homes = {name: plural for plural in reversed(GROUPS) for name, _ in _entries(plural)}
        if heading not in homes:
            raise unknown("name", heading, [*GROUPS, *homes])
        heading, name = homes[heading], heading
    if heading and name:
        _print_item(heading, name)
        return DONE
    for plural in [heading] if heading else GROUPS:
        print_table([plural, ""], _entries(plural))
        print()
    print("`mendelbench list GROUP NAME` shows an item's options.")
    return DONE


def _entries(plural: str) -> list[tuple[str, str]]:
    group = GROUPS[plural]
    confs = {name: read_conf(group, name) for name in names(group)}
    if group != "task":
        own = installed(group).items() if group in ENTRY_POINTS else []
        summaries = [(name, conf["summary"]) for name, conf in confs.items()]
        return summaries + [(name, f"installed: {spec}") for name, spec in own]
    metrics = [
        (metric, f"{task}: {about['help']}")
        for task, conf in confs.items()
        for metric, about in conf["metrics"].items()
    ]
    return [*metrics, ("seconds", "the method's call alone, compilation excluded")]


def _print_item(plural: str, name: str) -> None:
    group = GROUPS[plural]
    if group == "task":
        if not (rows := [row for row in _entries(plural) if row[0] == name]):
            raise unknown("metric", name, dict(_entries(plural)))
        print_table(["metric", ""], rows)
        return
    plugin = find(group, name) if group in ENTRY_POINTS else None
    conf: dict[str, Any] = (
        {"summary": plugin.source, **plugin.traits} if plugin else read_conf(group, name)
    )
    if group == "experiment":
        print((CONF / group / f"{name}.yaml").read_text(encoding="utf-8"), end="")
        return
    print(f"{name}: {conf['summary']}\n")
    if plugin is None:
        print_table(["--only", ""], [(key, item["summary"]) for key, item in conf["items"].items()])
        return
    facts = {key: conf[key] for key in TRAITS if conf.get(key)}
    for key, value in (facts | {"edges": conf.get("args", {}).get("edges")}).items():
        if value:
            print(f"{key}: {', '.join(value) if isinstance(value, list) else value}")
    if options := plugin.options.items():
        print()
        print_table(
            ["option", "default", "meaning", "accepts"],
            [
                (f"{plugin.prefix}.{key}", show(o.default), o.help, o.describe())
                for key, o in options
            ],
        )
