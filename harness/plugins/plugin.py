"""A plug-in, and a plug-in with its options set."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from harness.errors import InputError, unknown
from harness.fingerprint import digest, file_digest
from harness.plugins.descriptions import Description, MethodDescription
from harness.plugins.interpolation import is_template
from harness.plugins.options import Option
from harness.plugins.sources import BuiltIn, Source, moved
from harness.provenance.watch import turn_of, watched

About = TypeVar("About", bound=Description)


@dataclass(frozen=True, eq=False)
class Plugin(Generic[About]):
    """Plain data that a worker can receive. The code is imported only by `source.load()`."""

    group: str
    name: str
    source: Source
    about: About
    options: Mapping[str, Option] = field(default_factory=dict)
    renamed_from: str | None = None  # by SPEC@name
    label: str | None = None  # what tables call a topology or generator that a user's file sets up
    preset: Mapping[str, Any] = field(default_factory=dict)  # the options that such a file sets

    @property
    def built_in(self) -> bool:
        return isinstance(self.source, BuiltIn)

    @property
    def prefix(self) -> str:
        """What its options' keys start with."""
        return self.name if self.group == "method" else self.group

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.source.fingerprint(), self.description)

    @property
    def description(self) -> str:
        return repr(replace(self.about, summary="", citation=()))

    @cached_property
    def defaults(self) -> str:
        defaults = [(name, option.default) for name, option in self.options.items()]
        return json.dumps(defaults, default=lambda value: type(value).__name__)

    def renamed(self, name: str) -> Plugin[About]:
        return replace(self, name=name, label=None, renamed_from=self.renamed_from or self.name)

    def option(self, name: str) -> Option:
        if name not in self.options:
            raise unknown(f"option of {self.name}", name, self.options)
        return self.options[name]

    def configure(self, given: Mapping[str, Any]) -> Configured[About]:
        """Check the given options, and fill in the others' defaults."""
        values = {name: option.default for name, option in self.options.items()}
        waiting = {name: value for name, value in self.preset.items() if name not in given}
        for name, value in waiting.items():
            if is_template(value):
                raise InputError(f"{self.name}.{name} is {value}, which only a sweep can work out.")
        given = {**waiting, **given}
        for name, value in given.items():
            values[name] = self.option(name).checked(f"{self.prefix}.{name}", value)
        for name, option in self.options.items():
            if option.required and name not in given:
                raise InputError(f"{self.name} needs a value for {self.prefix}.{name}.")
            if self.renamed_from and self.name in option.choices and values[name] != self.name:
                raise InputError(
                    f"{self.name} is only a name here, and would run {self.renamed_from} with "
                    f"{name}={values[name]}. Set {self.prefix}.{name}={self.name}, or rename it."
                )
        return Configured(self, values)


@dataclass(frozen=True, eq=False)
class Configured(Generic[About]):
    plugin: Plugin[About]
    options: Mapping[str, Any]

    @cached_property
    def identity(self) -> str:
        """The name and non-default options in canonical form; a file counts by its content."""
        return self._described(file_digest)

    @cached_property
    def title(self) -> str:
        """The same with each file by its name, so that it outlasts an edit."""
        return self._described(lambda file: Path(file).name)

    def _described(self, describe_file: Callable[[str], str]) -> str:
        defaults = self.plugin.options
        changed = {
            name: _canonical(value)
            for name, value in self.options.items()
            if _canonical(value) != _canonical(defaults[name].default)
        }
        changed |= {name: list(map(describe_file, own)) for name, own in self.file_options.items()}
        return json.dumps([self.plugin.name, changed], sort_keys=True, default=repr)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the code and with every option, defaults included."""
        return digest(self.plugin.fingerprint, self.identity, self.plugin.defaults)

    @property
    def role(self) -> str:
        return f"{self.plugin.group} {self.plugin.name}"

    @cached_property
    def homes(self) -> list[str]:
        """The user's files that its name and its options point to."""
        named = (file for own in self.file_options.values() for file in own)
        return [*map(str, self.plugin.source.homes()), *named]

    @cached_property
    def owner(self) -> str | None:
        """Under which a worker reports what it reads. A built-in without files reads nothing."""
        if self.plugin.built_in:
            return digest(self.plugin.source.owner, *self.homes) if self.homes else None
        return digest(owner) if (owner := self.plugin.source.owner) else None

    @property
    def file_options(self) -> dict[str, list[str]]:
        """The files that each option names, where it names any."""
        return {
            name: [value] if isinstance(value, str) else value
            for name, value in self.options.items()
            if value and self.plugin.options[name].kind == "file"
        }

    def under(self, root: Path) -> Configured[About]:
        """The same, on a machine where its files have been copied under this root."""
        options = dict(self.options)
        for name, files in self.file_options.items():
            copies = [str(moved(Path(file), root)) for file in files]
            options[name] = copies[0] if isinstance(options[name], str) else copies
        return Configured(replace(self.plugin, source=self.plugin.source.under(root)), options)

    @cached_property
    def preparation_options(self) -> dict[str, Any]:
        return {
            key: self.options[key] for key, own in self.plugin.options.items() if own.preparation
        }

    @property
    def effect_kind(self: Configured[MethodDescription]) -> Any:
        """Whether a method's calls and estimates are "direct" or "total" effects."""
        option = self.plugin.options.get("effects")
        return (
            self.options["effects"] if option and option.declaration else self.plugin.about.effects
        )

    def bind(self) -> partial[Any]:
        """The function, with its fixed arguments and options filled in."""
        with turn_of(self.owner):
            function = watched(self.owner, self.plugin.source.load())
        return partial(function, **self.plugin.about.args, **self._arguments)

    @property
    def _arguments(self) -> dict[str, Any]:
        """A user's function keeps its own default objects."""
        return {
            key: self.options[key]
            for key, option in self.plugin.options.items()
            if not (option.preparation or option.declaration)
            and (self.plugin.built_in or self.options[key] != option.default)
        }

    def check(self, **inputs: Any) -> None:
        """Refuse impossible combinations. The plug-in's `check` gets the values that it names."""
        if self.plugin.about.check:
            check = BuiltIn(self.plugin.about.check).load()
            known = {**self.plugin.about.args, **self.options, **inputs}
            named = parameters(check)
            takes_all = any(each.kind is each.VAR_KEYWORD for each in named.values())
            wanted = {name: known[name] for name in named if name in known}
            check(**wanted | self._arguments if takes_all else wanted)


def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def _canonical(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
