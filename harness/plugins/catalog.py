"""Find a plug-in by what the user wrote: a name in `conf/`, FILE:FUNCTION, or a function."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from harness.errors import InputError, unknown
from harness.plugins.conf_files import (
    CONF,
    PLUGIN_GROUPS,
    SUFFIXES,
    locate,
    names,
    parse_yaml,
    users_files,
)
from harness.plugins.declarations import EFFECTS, declared
from harness.plugins.descriptions import (
    DESCRIPTIONS,
    GeneratorDescription,
    MethodDescription,
    validated,
)
from harness.plugins.interpolation import interpolate, is_template, references
from harness.plugins.layers import flat
from harness.plugins.options import MISSING, Option, existing_file
from harness.plugins.plugin import Plugin
from harness.plugins.python import LIVE, LiveFunction, PythonFile, PythonModule
from harness.plugins.sources import REQUIRED, BuiltIn, Source

NOUNS = {"data": "data generator"}
LABEL = " as "  # in a config.yaml, between a built-in and the name of the file that configured it
SUPPLIED = ("rng", "map", "graph")  # parameters that the harness fills in
SCRIPTS = (".py", ".R", ".r")
ENTRY_POINTS = {
    "method": "mendelbench.methods",
    "topology": "mendelbench.topologies",
    "data": "mendelbench.data",
    "metric": "mendelbench.metrics",
}
ARITY = {"method": 1, "metric": 2}  # leading parameters, whatever their names
USERS_METHOD = MethodDescription(
    uses=("genotypes", "phenotypes"), tolerates=("constant", "duplicate")
)

Spec = str | Callable[..., Any] | Plugin


@cache
def read_conf(group: str, name: str) -> dict[str, Any]:
    if name not in names(group):
        raise unknown(NOUNS.get(group, group), name, names(group))
    conf: dict[str, Any] = parse_yaml((CONF / group / f"{name}.yaml").read_bytes())
    return conf


@cache
def bibliography() -> dict[str, str]:
    """The BibTeX entries that descriptions cite, by key."""
    entries = (CONF / "references.bib").read_text(encoding="utf-8").strip().split("\n\n")
    return {entry[entry.index("{") + 1 : entry.index(",")]: entry for entry in entries}


@cache
def built_in(group: str, name: str) -> Plugin:
    conf, file = dict(read_conf(group, name)), f"{group}/{name}.yaml"
    source, listed = BuiltIn(conf.pop("_target_")), conf.pop("options", {})
    options = {key: validated(Option, own, f"{file}'s {key}") for key, own in listed.items()}
    return Plugin(group, name, source, validated(DESCRIPTIONS[group], conf, file), options)


def find(group: str, spec: Spec, base: Path = Path(), others: Iterable[str] = ()) -> Plugin:
    """A relative path starts from `base`. `SPEC@name` gives a plug-in another name.

    `others` are further names to suggest in place of a mistyped one.
    """
    if isinstance(spec, Plugin):
        return spec
    if callable(spec):
        name = getattr(spec, "__name__", None) or getattr(spec, "func", type(spec)).__name__
        name = name.strip("<>")
        return _users_own(group, name, LiveFunction.of(spec, name))
    spec = str(spec)
    original, at, alias = spec.rpartition("@")
    if at and (alias if spec.startswith("command:") else alias.replace("-", "_")).isidentifier():
        return find(group, original, base).renamed(alias)
    original, _, label = spec.partition(LABEL)
    if label and original in names(group):
        return replace(built_in(group, original), label=label)
    if group == "method" and spec.startswith("command:"):
        from harness.plugins.command import Command

        command = Command.parse(spec.removeprefix("command:"), base)
        return _users_own(group, command.name, command)
    place, colon, function = spec.rpartition(":")
    if colon and function.replace(".", "_").isidentifier():
        source = _source(group, place, function, base)
        return _users_own(group, function.replace(".", "_"), source)
    if spec.endswith(SCRIPTS):
        raise InputError(f"Name the function in that file too: {spec}:my_function")
    if spec.endswith(SUFFIXES) and group in PLUGIN_GROUPS:
        return _from_file(group, existing_file(spec, base, group))
    if spec in names(group):
        locate(f"{group}/{spec}")  # tells of a file of the user's that it hides
        return built_in(group, spec)
    if spec in (offered := installed(group)):
        return find(group, offered[spec]).renamed(spec)
    if spec in (files := users_files(group) if group in PLUGIN_GROUPS else {}):
        return _from_file(group, files[spec])
    for name in names(group) if group == "method" else ():
        for key, option in built_in(group, name).options.items():
            if spec in option.choices:
                raise InputError(f"{spec} is not a method. Use {name} with {name}.{key}={spec}.")
    raise unknown(NOUNS.get(group, group), spec, [*names(group), *offered, *files, *others])


def installed(group: str) -> dict[str, str]:
    """MODULE:FUNCTION by name, from the entry points of installed packages."""
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS[group])}


def spec_of(plugin: Plugin) -> str:
    """The text that `find` turns into this plug-in, from any folder."""
    original = plugin.renamed_from or plugin.name
    spec = original if plugin.built_in else str(plugin.source)
    if plugin.label:
        return f"{spec}{LABEL}{plugin.label}"
    return spec if plugin.name == original else f"{spec}@{plugin.name}"


def _from_file(group: str, file: Path) -> Plugin:
    """A user's YAML file names a plug-in, by `defaults` or `_target_`, and sets its options."""
    from harness.plugins.composition import compose

    plugin, summary, given = None, None, dict[str, tuple[Any, Path]]()
    for layer in compose(file, group):
        if layer.file.is_relative_to(CONF / group):
            if plugin and plugin.name != layer.file.stem:
                raise InputError(f"{file.name} builds on both {plugin.name} and {layer.file.stem}.")
            plugin = built_in(group, layer.file.stem)
            continue
        content, folder = flat(layer.content, layer.file.name), layer.file.parent
        if target := str(content.pop("_target_", "")):
            plugin = find(
                group, target if ":" in target else ":".join(target.rsplit(".", 1)), folder
            )
        content.pop("_partial_", None)  # the harness always makes the call itself
        summary = content.pop("summary", summary)
        given |= {name: (value, folder) for name, value in content.items()}
    if not plugin:
        raise InputError(
            f"{file} does not say which {NOUNS.get(group, group)} it configures. Add a line such "
            f"as `defaults: [{names(group)[0]}]`, or `_target_: my_module.my_function`."
        )
    plugin = replace(
        plugin, about=replace(plugin.about, summary=str(summary or plugin.about.summary))
    )
    # A topology's or a generator's name seeds its data sets, which a file must leave as they are.
    labelled = plugin.built_in and group != "method"
    if not (labelled or file.stem.replace("-", "_").isidentifier()):
        raise InputError(
            f"Rename {file}. Its name must start with a letter, and hold only letters, digits, "
            "hyphens and underscores."
        )
    named = replace(plugin, label=file.stem) if labelled else plugin.renamed(file.stem)
    try:
        preset = {name: _preset_value(named, name, *own) for name, own in given.items()}
    except InputError as error:
        raise InputError(f"In {file}: {error}") from None
    return replace(named, preset=preset)


def _preset_value(plugin: Plugin, name: str, value: Any, base: Path) -> Any:
    """Checked, unless it waits for a sweep's settings."""
    option, key = plugin.option(name), f"{plugin.prefix}.{name}"
    if value == MISSING or references(key, value):
        return value
    return option.checked(key, interpolate(key, value, {}) if is_template(value) else value, base)


def _source(group: str, place: str, function: str, base: Path) -> Source:
    if place == LIVE:
        raise InputError(f"{function} was a function object: run its Python code again.")
    if not place.endswith(SCRIPTS) and all(map(str.isidentifier, place.split("."))):
        local = base / f"{place}.py"
        return (
            PythonFile(local.resolve(), function)
            if local.is_file()
            else PythonModule(place, function)
        )
    file = existing_file(place, base, group).resolve()
    if file.suffix.lower() != ".r":
        return PythonFile(file, function)
    if group != "method":
        raise InputError(f"Only a method can be written in R; a {group} is a Python function.")
    from harness.plugins.r import RFunction

    return RFunction(file, function)


def _users_own(group: str, name: str, source: Source) -> Plugin:
    """Its keyword arguments are its options."""
    defaults = source.defaults(ARITY.get(group, 0))
    options = {
        key: Option(
            None if default is REQUIRED else default, type="any", required=default is REQUIRED
        )
        for key, default in defaults.items()
        if key not in SUPPLIED and (default is REQUIRED or _is_plain(default))
    }
    if group == "method":
        about = replace(USERS_METHOD, **declared(source.load()))
        options.setdefault("effects", replace(EFFECTS, default=about.effects))
        return Plugin(group, name, source, about, options)
    if group == "data":
        topology = built_in("data", "linear").about.topology if "graph" in defaults else None
        return Plugin(
            group, name, source, GeneratorDescription(topology=topology, raw=True), options
        )
    facts = declared(source.load()) if group == "metric" else {}
    return Plugin(group, name, source, DESCRIPTIONS[group](**facts), options)


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, bool | int | float | str)
