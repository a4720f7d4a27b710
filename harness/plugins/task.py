"""A truth's task decides how a result is scored; `conf/task` names the scorer."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from harness.errors import Unsuitable
from harness.metrics.tally import Tally
from harness.model import Result, Truth
from harness.plugins.catalog import built_in


def score(result: Result, truth: Truth, tally: Tally | None = None) -> dict[str, float]:
    """Every metric of the truth's task. An undefined one is NaN."""
    values: dict[str, float] = scorer(truth.task, result.task)(result, truth, tally)
    return values


@cache
def scorer(task: str, answer: str) -> Callable[..., Any]:
    plugin = built_in("task", task)
    if answer not in plugin.traits["accepts"]:
        raise Unsuitable(f"The method finds {answer}, but the truth here is about {task}.")
    return plugin.source.load()
