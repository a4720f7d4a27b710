"""`score --dream`: the DREAM challenges' own areas."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from harness.errors import InputError


def declare_score(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dream", action="store_true", help="add DREAM's AUROC and AUPR, which rank by row order"
    )


def score(arguments: Namespace, result: Any, truth: Any) -> dict[str, float]:
    if not arguments.dream:
        return {}
    if result.task != "network":
        raise InputError(
            f"--dream scores networks, but {arguments.prediction} holds {result.task}."
        )
    import numpy as np
    import pandas as pd

    from harness.metrics.dream import dream_scores

    rows = result.tables["ranking"]
    if result.scores is not None:
        find = pd.Index(result.names).get_indexer
        scores = result.scores[find(rows["source"]), find(rows["target"])]
        tested = ~np.isnan(scores)
        rows, scores = rows[tested], scores[tested]
        if (scores[1:] > scores[:-1]).any():
            print(
                f"{arguments.prediction} is not sorted by score; DREAM's rule takes it as it is.",
                file=sys.stderr,
            )
    return dream_scores(rows["source"], rows["target"], truth)
