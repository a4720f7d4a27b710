"""Optional flags and steps of `infer` and `score`, a module for each topic.

A module defines any of these, which are called in the order of the modules' names:

  declare(parser)        add flags to `infer`
  before(job)            nothing is read yet: set `job.data`, wrap `job.run`, check flags
  after(job)             change `job.result`; add to `job.tables`, `job.notes`, `job.drawing`
  report(job, page)      add to report.html
  declare_score(parser)  add flags to `score`
  score(arguments, result, truth)  further metrics, as a dict
"""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any


def hooks(name: str) -> list[Callable[..., Any]]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return [getattr(module, name) for module in modules if hasattr(module, name)]
