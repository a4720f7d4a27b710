"""From a search kernel to a Network."""

from collections.abc import Callable

import numpy as np

from harness.model import Dataset, Network

from .independence import log_table

Search = Callable[..., tuple[np.ndarray, np.ndarray, np.ndarray]]  # marks, scores and the log


def searched_network(data: Dataset, search: Search, *arguments: object) -> Network:
    """Run `search(*arguments, logged)`. The log is rarely wanted, so it takes a second run."""
    names = data.names
    marks, scores, _ = search(*arguments, False)
    extras = {"tests": lambda: log_table(search(*arguments, True)[2], names)}
    return Network(names, marks, scores, len(data.variant_names), extras=extras)
