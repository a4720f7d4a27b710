"""A plug-in, and a plug-in with its options set."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from harness.errors import InputError, unknown
from harness.fingerprint import digest, file_digest
from harness.plugins.options import Option
from harness.plugins.sources import BuiltIn, Source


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
        changed = {}
        for name, value in self.options.items():
            option = self.plugin.options[name]
            if value != option.default:
                changed[name] = _content(value) if option.kind == "file" else _canonical(value)
        return json.dumps([self.plugin.name, changed], sort_keys=True, default=repr)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the code and with every option, defaults included."""
        defaults = [(name, option.default) for name, option in self.plugin.options.items()]
        plain = json.dumps(defaults, default=lambda value: type(value).__name__)
        return digest(self.plugin.fingerprint, self.identity, plain)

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
            check(**{name: known[name] for name in parameters(check)})


def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def _canonical(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _content(files: str | list[str]) -> list[str]:
    return [file_digest(Path(file)) for file in ([files] if isinstance(files, str) else files)]
