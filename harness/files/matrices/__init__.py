"""Tables of measurements. Each known format has a reader, and the general one takes the rest."""

from pathlib import Path

from harness.files.formats import ending
from harness.files.matrices.anndata import read_h5ad
from harness.files.matrices.expression import read_bed, read_gct, read_geo, refuse_one_sample
from harness.files.matrices.general import read_general
from harness.files.matrices.matrix import Matrix
from harness.files.matrices.plink import read_hapmap, read_people
from harness.files.tables import Sheet, open_sheet

__all__ = ["Matrix", "matrix_of", "read_matrix"]

# Each returns None unless the sheet has its format's signature.
READERS = (read_gct, read_geo, read_bed, read_people, read_hapmap)


def read_matrix(path: str | Path) -> Matrix:
    """As the file lays it out: `oriented` turns it."""
    if ending(Path(path)) == ".h5ad":
        return read_h5ad(Path(path))
    return matrix_of(open_sheet(path))


def matrix_of(sheet: Sheet) -> Matrix:
    refuse_one_sample(sheet)
    return next(filter(None, (read(sheet) for read in READERS)), None) or read_general(sheet)
