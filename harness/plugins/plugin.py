"""A plug-in, and a plug-in with its options set."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from harness.errors import InputError, unknown
from harness.fingerprint import digest, file_digest
from harness.plugins.options import Option
from harness.plugins.sources import BuiltIn, Source, moved


@dataclass(frozen=True, eq=False)
class Plugin:
    """Plain data that a worker can receive. The code is imported only by `source.load()`."""

    group: str
    name: str
    source: Source
    options: Mapping[str, Option] = field(default_factory=dict)
    traits: Mapping[str, Any] = field(default_factory=dict)  # the rest of its YAML file

    @property
    def built_in(self) -> bool:
        return isinstance(self.source, BuiltIn)

    @property
    def prefix(self) -> str:
        """What its options' keys start with."""
        return self.name if self.group == "method" else self.group

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            self.source.fingerprint(), json.dumps(self.traits.get("args"), sort_keys=True)
        )

    def require_unchanged(self) -> None:
        """Rows from new code must never be stored under the old code's key."""
        if replace(self).fingerprint != self.fingerprint:
            raise InputError(f"The code of {self.name} changed during the sweep. Run it again.")

    def option(self, name: str) -> Option:
        if name not in self.options:
            raise unknown(f"option of {self.name}", name, self.options)
        return self.options[name]

    def configure(self, given: Mapping[str, Any]) -> Configured:
        """Check the given options, and fill in the others' defaults."""
        values = {name: option.default for name, option in self.options.items()}
        for name, value in given.items():
            values[name] = self.option(name).checked(f"{self.prefix}.{name}", value)
        for name, option in self.options.items():
            if option.required and name not in given:
                raise InputError(f"{self.name} needs a value for {self.prefix}.{name}.")
        return Configured(self, values)

    def hook(self, trait: str) -> Callable[..., Any] | None:
        """The function that its YAML names under this key, if any."""
        return BuiltIn(self.traits[trait]).load() if trait in self.traits else None


@dataclass(frozen=True, eq=False)
class Configured:
    plugin: Plugin
    options: Mapping[str, Any]

    @cached_property
    def identity(self) -> str:
        """The name and non-default options in canonical form; a file counts by its content."""
        defaults = self.plugin.options
        changed = {
            name: _canonical(value)
            for name, value in self.options.items()
            if _canonical(value) != _canonical(defaults[name].default)
        }
        changed |= {name: list(map(file_digest, own)) for name, own in self.file_options.items()}
        return json.dumps([self.plugin.name, changed], sort_keys=True, default=repr)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the code and with every option, defaults included."""
        defaults = [(name, option.default) for name, option in self.plugin.options.items()]
        plain = json.dumps(defaults, default=lambda value: type(value).__name__)
        return digest(self.plugin.fingerprint, self.identity, plain)

    @property
    def file_options(self) -> dict[str, list[str]]:
        """The files that each option names, where it names any."""
        return {
            name: [value] if isinstance(value, str) else value
            for name, value in self.options.items()
            if value and self.plugin.options[name].kind == "file"
        }

    def under(self, root: Path) -> Configured:
        """The same, on a machine where its files have been copied under this root."""
        options = dict(self.options)
        for name, files in self.file_options.items():
            copies = [str(moved(Path(file), root)) for file in files]
            options[name] = copies[0] if isinstance(options[name], str) else copies
        return Configured(replace(self.plugin, source=self.plugin.source.under(root)), options)

    def bind(self) -> partial[Any]:
        """The function, with its fixed arguments and options filled in."""
        options = self.options
        if not self.plugin.built_in:  # a user's function keeps its own default objects
            defaults = self.plugin.options
            options = {
                key: value for key, value in options.items() if value != defaults[key].default
            }
        return partial(self.plugin.source.load(), **self.plugin.traits.get("args", {}), **options)

    def check(self, **inputs: Any) -> None:
        """Run the `check` hook, which refuses impossible combinations of the values it names."""
        if check := self.plugin.hook("check"):
            known = {**self.plugin.traits.get("args", {}), **self.options, **inputs}
            named = parameters(check)
            takes_all = any(each.kind is each.VAR_KEYWORD for each in named.values())
            check(**self.options if takes_all else {name: known[name] for name in named})


def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def _canonical(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
