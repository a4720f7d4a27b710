"""Decorators with which a user's function says something about itself."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

from harness.plugins.options import Option

ATTRIBUTE = "mendelbench_declares"
EFFECTS = Option(
    "direct",
    "whether its calls and estimates are direct effects, or total effects along any path",
    choices=("direct", "total"),
    declaration=True,
)

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]


def method(*, effects: str = "direct", probabilities: bool = False) -> Decorator:
    """Describe your method. Write `@harness.method(effects="total")` above a function whose calls
    and estimates are effects along any path, as Mendelian randomisation's are.

    With `probabilities`, its scores are probabilities, and the report shows their calibration.
    """
    effects = EFFECTS.checked("effects", effects)
    return partial(_declaring, {"effects": effects, "probabilities": bool(probabilities)})


def metric(*, better: str = "higher", label: str | None = None) -> Decorator:
    """Describe your metric: whether "higher" or "lower" is better, and its name in figures."""
    better = Option("higher", choices=("higher", "lower")).checked("better", better)
    return partial(_declaring, {"better": better, "label": label and str(label)})


def declared(function: Function) -> dict[str, Any]:
    """What a function's decorator said, even if it has since been wrapped again."""
    function = inspect.unwrap(function, stop=lambda inner: hasattr(inner, ATTRIBUTE))
    if isinstance(function, partial) and not hasattr(function, ATTRIBUTE):
        return declared(function.func)
    return getattr(function, ATTRIBUTE, {})


def _declaring(facts: dict[str, Any], function: Function) -> Function:
    """The function itself is left as it was."""
    described = update_wrapper(partial(function), function)
    setattr(described, ATTRIBUTE, facts)
    return described
