"""Which samples are the cases or the knock-outs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from harness.errors import InputError, listing
from harness.files.genotypes.contents import STATUS, is_status
from harness.files.tables import FLAGS, MISSING

CASES = ("1", "true", "yes", "case", "cases", "affected", "ko", "knockout", "knock-out", "mutant")
CONTROLS = (
    *("0", "false", "no", "control", "controls", "ctrl", "unaffected", "healthy"),
    *("wt", "wildtype", "wild-type", "wild type"),
)


def group_of(
    labels: Sequence[str], column: str, level: str | None, notes: list[str], plink: bool
) -> np.ndarray:
    """1 for a case, 0 for a control, and NaN where the status is unknown.

    In a `plink` file, 2 is a case, 1 a control and 0 unknown.
    """
    counts = Counter(label for label in labels if label not in (*MISSING, "-9"))
    if (plink or level == "2" or column == STATUS) and is_status([*counts]):
        del counts["0"]
        level = level or "2"
    levels = sorted(counts)
    found = listing(f"{label} ({counts[label]:,})" for label in levels)
    if len(levels) < 2:
        raise InputError(f"--group {column} needs two groups; it holds {found or 'nothing'}.")
    if level is None:
        cases = [label for label in levels if label.casefold() in CASES]
        controls = [label for label in levels if label.casefold() in CONTROLS]
        if not (cases and controls and len(cases + controls) == len(levels)):
            raise InputError(
                f"Which samples are the cases or knock-outs? {column} holds {found}. "
                f"Give --group {column}=LEVEL."
            )
    else:
        named = [level] if level in counts else level.split(",", 1)
        # A column of true and false has been read as numbers.
        named = [name if name in counts else FLAGS.get(name.casefold(), name) for name in named]
        if absent := [label for label in named if label not in counts]:
            raise InputError(f"--group: {column} is never '{absent[0]}'; it holds {found}.")
        if len(named) == 1 and len(levels) > 2:
            raise InputError(
                f"--group {column} needs two groups; it holds {found}. To compare two of them, "
                f"give --group {column}={named[0]},CONTROLS."
            )
        cases, controls = named[:1], named[1:] or [label for label in levels if label != named[0]]
    status = dict.fromkeys(controls, 0.0) | dict.fromkeys(cases, 1.0)
    sides = (
        f"{sum(counts[label] for label in side):,} ({column} = {listing(side)})"
        for side in (cases, controls)
    )
    notes.append("Cases or knock-outs: {}. Controls: {}.".format(*sides))
    return np.array([status.get(label, np.nan) for label in labels])
