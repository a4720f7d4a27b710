"""Which column of a table names its rows, and which others are no measurements."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.files.loci import CHROMOSOME, END, START
from harness.files.tables import counts_rows, parse_numbers

# Headings, as `plain` spells them.
SAMPLE_ID = re.compile(
    r"iid|(sample|subject|individual|patient|participant|donor|person|animal|mouse|strain|segregant)"
    r"s?(id|name|no|number)?"
)
FEATURE_ID = re.compile(
    r"idref|rsid|phenotypeid|traitid|"
    r"(gene|snp|variant|marker|probe|probeset|feature|transcript|covariate)s?(id|name)?"
)
ANY_ID = re.compile(r"|id|name|names|rownames|index|unnamed:0")
LIKELY_ID = re.compile(r".*(id|no|nr|code|tag)")  # if it holds distinct whole numbers
DESCRIPTIONS = ("description", "symbol", "genesymbol", "strand", "length", "biotype", "genetype")
LOCUS = (*CHROMOSOME, *START, *END, "gid", "pid", "cm", "ref", "alt")  # else they may be samples


class Roles(NamedTuple):
    names: int | None  # the column of the rows' names
    samples_in_rows: bool | None
    aside: list[int]


def is_id(key: str) -> bool:
    return any(kind.fullmatch(key) for kind in (SAMPLE_ID, FEATURE_ID, ANY_ID))


def text_columns(keys: list[str]) -> set[int]:
    """Those that `roles_of` looks at or may set aside, which must be read as they are written."""
    known = {c for c, key in enumerate(keys) if key and is_id(key)}
    known |= {c for c, key in enumerate(keys) if key in (*DESCRIPTIONS, *LOCUS, "fid")}
    unknown = [c for c, key in enumerate(keys) if key not in DESCRIPTIONS + LOCUS]
    return {0, *known, *unknown[: 1 if keys[0] else 2]}


def roles_of(keys: list[str], body: pd.DataFrame, decimal: str, headed: bool) -> Roles:
    if not headed:
        return Roles(0 if _are_names("", body[0], decimal) else None, None, [])
    samples = [c for c, key in enumerate(keys) if SAMPLE_ID.fullmatch(key)]
    features = [c for c, key in enumerate(keys) if FEATURE_ID.fullmatch(key)]
    others = [c for c, key in enumerate(keys) if ANY_ID.fullmatch(key) and (key or c == 0)]
    located = any(key in CHROMOSOME for key in keys) and any(key in START for key in keys)
    annotations = [c for c, key in enumerate(keys) if key in DESCRIPTIONS + LOCUS * located]
    if features and _is_variable(body[features[0]], decimal, first=features[0] == 0):
        features = []
    if "iid" in keys:
        return Roles(keys.index("iid"), True, [c for c, key in enumerate(keys) if key == "fid"])
    if samples and not (features and features[0] < samples[0]):
        ids = samples + others  # a strain or a donor may recur
        distinct = (c for c in ids if body[c].is_unique and not _row_numbers(keys[c], body[c]))
        names = next(distinct, ids[0])
        return Roles(names, True, [c for c in ids if c != names])
    if located and not features + others:  # a BED file's fourth column
        others = [c for c in range(len(keys)) if c not in annotations][:1] or [0]
    if features or located or keys[:2] == ["name", "description"]:  # the last is GCT
        names = min(c for c in features + others if keys[c] or not features)
        return Roles(names, False, sorted({*features, *others, *annotations} - {names}))
    if others:
        names = next((c for c in others if not _row_numbers(keys[c], body[c])), others[0])
        numbered = names == 0 and len(keys) > 2 and not keys[0] and counts_rows(body[0])
        if numbered and 1 in text_columns(keys) and _are_names(keys[1], body[1], decimal):
            names = 1
        return Roles(names, None, [c for c in others if c != names])
    if keys[0] == "time":  # DREAM's time series
        return Roles(None, None, [0])
    return Roles(0 if _are_names(keys[0], body[0], decimal) else None, None, [])


def _row_numbers(key: str, column: pd.Series) -> bool:
    """What R and pandas write before a table's own columns, perhaps sorted or thinned since."""
    return key in ("", "unnamed:0", "index") and bool(column.str.isdigit().all())


def _is_variable(column: pd.Series, decimal: str, first: bool) -> bool:
    """A column headed `SNP` may hold genotypes, and one headed `gene` its expression."""
    values, words = parse_numbers(column[:200], decimal)
    values = values[np.isfinite(values)]
    if words.any() or len(values) < 6:
        return False
    return 2 * len(np.unique(values)) <= len(values) or (not first and bool((values % 1).any()))


def _are_names(key: str, column: pd.Series, decimal: str) -> bool:
    """Under an unknown heading: distinct words, or distinct whole numbers that look like labels."""
    values, words = parse_numbers(column, decimal)
    if words.mean() > 0.5:
        return column.nunique() > max(len(column) / 2, min(len(column) - 1, 3))
    if not column.str.fullmatch(r"\d+").all() or not column.is_unique:
        return False
    padded, rising = column.str.fullmatch(r"0\d+").any(), (np.diff(values) > 0).all()
    return bool(padded or (len(column) > 7 and (rising or LIKELY_ID.fullmatch(key))))
