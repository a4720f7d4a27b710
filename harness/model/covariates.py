"""Covariates as numbers: which columns are quantities, which are labels, and which are neither."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.errors import InputError

# Words of a heading. Numbers under `seq_batch` are labels, but those under `batch_size` are not.
LABELS = re.compile(
    r"(.*(batch|plate|centre|center|flowcell|cohort|group)(es|s)?|(seq)?(site|lane|run)s?|"
    r"chip|slide|array|well|pool|block|lab|laboratory|clinic|hospital|study|experiment|project|"
    r"replicate|rep|platform|instrument|machine|sequencer|kit|lot|protocol|operator|technician|"
    r"cage|litter|tank|flask|family|donor|subject|patient|individual|pair|strain|line|tissue|"
    r"condition|treatment|type|class|category|cluster|population|pop|ancestry|ethnicity|race|"
    r"country|region|location|season|date|sex|gender)(id|no|nr|num|number|code)?"
)
QUANTITIES = {"size", "count", "depth", "time", "age", "days", "years", "dose", "percent", "score"}
IDENTIFIERS = {"id", "eid", "iid", "no", "nr", "code", "barcode", "tag", "accession"}
FEW_NUMBERS = 5  # among labels, as in 1, 2, 2b; a column with more is a mistyped quantity
REPEATED = 2 / 3  # the most distinct numbers for each sample, if they are to be labels


class Covariates(NamedTuple):
    table: pd.DataFrame  # numbers only
    levels: dict[str, list[str]]  # of each column of labels; the first is the reference
    identifiers: list[str]  # columns that were left out, since they only name the samples


def coded_covariates(table: pd.DataFrame) -> Covariates:
    """A column of labels becomes an indicator for each of its levels but the first."""
    parts, levels, identifiers = [table.iloc[:, :0]], {}, []
    for heading, column in table.items():
        name, column = str(heading), _typed(column)
        if _is_identifier(name, column):
            identifiers.append(name)
        elif column.dtype.kind != "f" or numbers_are_labels(name, column.to_numpy()):
            labels = column.astype("category").cat.remove_unused_categories()
            levels[name] = [*map(_spelled, labels.cat.categories)]
            labels = labels.cat.rename_categories(levels[name])
            indicators = pd.get_dummies(labels, name, "=", drop_first=True, dtype=float)
            parts.append(indicators.mask(labels.isna(), axis=0))
        else:
            parts.append(column)
    return Covariates(pd.concat(parts, axis=1), levels, identifiers)


def numbers_are_labels(heading: str, values: np.ndarray) -> bool:
    """Two numbers give the same fit either way, so they stay as they are."""
    if not _headed_as_labels(heading):
        return False
    column = pd.Series(values)
    return 2 < column.nunique() <= REPEATED * column.count() and _whole(column)


def tidy_label(text: str) -> str:
    """Without the space around it, and with one plain space for any run of spaces inside it."""
    return " ".join(text.replace("\u200b", "").split())


def _typed(column: pd.Series) -> pd.Series:
    """Numbers as floats, even where they are written as text; other text as tidy labels."""
    if column.dtype.kind in "biuf":
        return column.astype(float)
    text = column.astype(object).map(lambda cell: tidy_label(_spelled(cell)) or None, "ignore")
    if isinstance(column.dtype, pd.CategoricalDtype):
        return text.astype("category")
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    words = text[numbers.isna()].dropna()
    if words.empty:
        return numbers
    if numbers.nunique() > max(FEW_NUMBERS, len(words)) and not _headed_as_labels(str(column.name)):
        raise InputError(
            f"The covariate {column.name} holds numbers, but also '{words.iloc[0]}'. "
            "Write plain numbers, and leave a missing one empty."
        )
    return text


def _is_identifier(name: str, column: pd.Series) -> bool:
    numeric = column.dtype.kind == "f"
    if numeric and IDENTIFIERS.isdisjoint(_words(name)[-1:]):
        return False
    distinct, present = column.nunique(), column.count()
    if numeric:
        return distinct == present > 2 and _whole(column)
    return distinct > 2 and (distinct == present or (2 * distinct > present and not _factor(name)))


def _headed_as_labels(name: str) -> bool:
    return _factor(name) or not IDENTIFIERS.isdisjoint(_words(name)[-1:])


def _factor(name: str) -> bool:
    words = _words(name)
    return any(map(LABELS.fullmatch, words)) and QUANTITIES.isdisjoint(words)


def _words(heading: str) -> list[str]:
    """`seqBatch`, `SEQ_BATCH` and `seq.batch2` all give seq and batch."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)]


def _whole(column: pd.Series) -> bool:
    values = column.dropna().to_numpy()
    return bool(np.isfinite(values).all() and (values == values.round()).all())


def _spelled(label: object) -> str:
    return f"{label:.15g}" if isinstance(label, float) else str(label)
