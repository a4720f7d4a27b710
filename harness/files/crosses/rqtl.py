"""R/qtl's formats csv and csvs, and their rotated forms csvr and csvsr.

Below the names come a row of chromosomes and perhaps a row of positions in centimorgans. Both are
blank under the phenotypes, which come first. A csvs file has no phenotype but the ID.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from harness.errors import InputError
from harness.files.crosses.contents import Cross, genotypes_from, with_sex
from harness.files.loci import loci_of
from harness.files.matrices import Matrix
from harness.files.matrices.general import SAMPLE_ID
from harness.files.matrices.matrix import parsed, row_names
from harness.files.tables import MISSING, NUMBER, Sheet, plain
from harness.model.names import numbered

CHROMOSOME = re.compile(r"(?i)(chr|lg|c)?[ _.]?(\d+\.?\w{0,3}|[IVX]+|[A-H]\d+|Y|MT?|un)")
MOST_CODES = 20  # of genotypes; a table with more distinct cells holds measurements


def read_rqtl(sheet: Sheet) -> Cross | None:
    """None unless the sheet has the layout of a cross."""
    if len(sheet.rows) < 2 or sheet.width < 2:
        return None
    last = max(column for column, name in enumerate(sheet.rows[0]) if name or not column)
    last_column = [row[last] for row in sheet.rows if len(row) > last]
    if sheet.rows[1][0] == "" and _is_marker(last_column):
        cells = sheet.cells()
    elif sheet.rows[0][1:2] == [""] and _is_marker(sheet.last_row):
        cells = sheet.cells().T
    else:
        return None
    cells = cells[:, (cells != "").any(axis=0)]
    cells = cells[(cells != "").any(axis=1)]
    if len(cells) < 3 or cells[1, 0] or not cells[1, -1]:
        return None
    split = int(np.argmax(cells[1] != ""))
    mapped = (cells[2, :split] == "").all() and (cells[2, split:] != "").all()
    names, body = cells[0].tolist(), cells[3 if mapped else 2 :]
    if not len(body):
        raise InputError(f"{sheet.path} has a map but no individuals.")

    phenotypes = _phenotypes(sheet, names[:split], body[:, :split])
    assert phenotypes.rows is not None
    genotypes = genotypes_from(sheet.path, body[:, split:], phenotypes.rows, names[split:])
    if mapped:
        loci = pd.DataFrame({"chr": cells[1, split:], "cM": cells[2, split:]}, dtype=str)
        loci.attrs["decimal"] = sheet.decimal
        genotypes = replace(genotypes, positions=loci_of(genotypes.variants, loci, sheet.path))
    for column, name in enumerate(phenotypes.columns):
        if name.lower() == "sex":
            genotypes = with_sex(genotypes, phenotypes.text(column))
    return Cross(genotypes, phenotypes if phenotypes.columns else None)


def read_rotated_phenotypes(sheet: Sheet) -> Matrix | None:
    """The phenotypes of csvsr: a row each, with no header, and the IDs in any row."""
    if _is_id(sheet.rows[0][0]) or not any(_is_id(r[0]) for r in (*sheet.rows, sheet.last_row)):
        return None
    cells = sheet.cells().T
    return _phenotypes(sheet, cells[0].tolist(), cells[1:])


def _phenotypes(sheet: Sheet, names: Sequence[str], cells: np.ndarray) -> Matrix:
    """Individuals without an ID go by their row numbers, as they do in R/qtl."""
    values, words = parsed(np.where(cells == "-", "", cells), sheet.decimal)
    matrix = Matrix(sheet.path, values, words, numbered("", len(cells)), tuple(names), True)
    for column, name in enumerate(names):
        if (_is_id(name) or not name) and len({*cells[:, column]}) == len(cells):
            others = matrix.select(np.delete(np.arange(len(names)), column))
            return replace(others, rows=row_names(cells[:, column].tolist(), sheet.path))
    return matrix


def _is_id(heading: str) -> bool:
    return plain(heading) in ("id", "ind") or bool(SAMPLE_ID.fullmatch(plain(heading)))


def _is_marker(cells: list[str]) -> bool:
    """Its name, its chromosome, perhaps its position, and then a few different codes."""
    codes = {*cells[3:]} - {*MISSING, "-"}
    if len(cells) < 4 or not cells[1] or len(codes) > MOST_CODES:
        return False
    numbers = [*filter(NUMBER.fullmatch, codes)]
    return not numbers or (
        all(map(str.isdecimal, numbers)) and bool(CHROMOSOME.fullmatch(cells[1]))
    )
