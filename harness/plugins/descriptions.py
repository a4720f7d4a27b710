"""What a YAML file in `conf/` says about a plug-in, checked as it is loaded."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from harness.errors import InputError, unknown
from harness.preparation.requirements import Requirements, Task

Dotted = str  # the full name of a function, which is imported only when it is needed
Checked = TypeVar("Checked")


@dataclass(frozen=True, kw_only=True)
class Description:
    summary: str = ""
    citation: tuple[str, ...] = ()  # keys in conf/references.bib
    args: Mapping[str, Any] = field(default_factory=dict)  # fixed keyword arguments
    check: Dotted | None = None  # refuses impossible combinations of options, before any work


@dataclass(frozen=True, kw_only=True)
class TopologyDescription(Description):
    data: str = "linear"  # its usual generator


@dataclass(frozen=True, kw_only=True)
class GeneratorDescription(Description):
    task: Task | None = None
    topology: str | None = None  # its usual topology; None if it uses none
    own_network: bool = False  # it takes a topology only if one is named, and else draws its own
    headline: tuple[str, ...] = ()  # metrics that reports put before the task's own
    raw: bool = False  # its data need preparation, as a user's files do


@dataclass(frozen=True, kw_only=True)
class MethodDescription(Description, Requirements):
    effects: Literal["direct", "total"] = "direct"  # total effects pass along any path
    probabilities: bool = False  # each score is the probability of such an effect
    example: tuple[str, ...] = ()  # settings on which `check` tries it, in place of the task's
    slow: bool = False  # seconds a call on some hundred genes, so `power` simulates fewer
    colour: str | None = None
    report: Dotted | None = None  # adds its own figures to the report of `infer`


@dataclass(frozen=True, kw_only=True)
class TaskDescription(Description):
    metrics: Dotted
    accepts: tuple[Task, ...]  # the kinds of result that it can score
    methods: tuple[str, ...]  # those that run unless others are named
    example: tuple[str, ...]
    headline: tuple[str, ...]  # the metrics that reports lead with
    for_estimates: tuple[str, ...] = ()  # shown too if a method of interest estimates effects
    for_paths: tuple[str, ...] = ()  # shown too if any method claims total effects
    rank_by: str
    error_rate: str | None = None  # the report warns if the leader's exceeds 5%
    read_truth: Dotted
    read_result: Dotted
    report: Dotted | None = None


@dataclass(frozen=True, kw_only=True)
class MetricDescription(Description):
    label: str | None = None
    better: Literal["higher", "lower"] = "higher"


DESCRIPTIONS: dict[str, type[Description]] = {
    "topology": TopologyDescription,
    "data": GeneratorDescription,
    "method": MethodDescription,
    "task": TaskDescription,
    "metric": MetricDescription,
}


def validated(kind: type[Checked], given: Mapping[str, Any], where: str) -> Checked:
    """A dataclass from YAML. An unknown key or a value of the wrong type is refused."""
    hints = {each.name: each.type for each in fields(kind)}  # type: ignore[arg-type]
    for key, value in given.items():
        if key not in hints:
            raise unknown(f"key in {where},", key, hints)
        if not _fits(value, hints[key]):
            raise InputError(f"{where} cannot have {key}: {value}.")
    tuples = {key: tuple(given[key]) for key in given if get_origin(hints[key]) is tuple}
    return kind(**{**given, **tuples})


def _fits(value: Any, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, argument) for argument in arguments)
    if origin is Literal:
        return value in arguments
    if origin is tuple:
        return isinstance(value, list) and all(_fits(item, arguments[0]) for item in value)
    return hint is Any or isinstance(value, int | float if hint is float else origin or hint)
