"""Experimental crosses, whose files hold phenotypes, genotypes and a map: R/qtl's and qtl2's."""

from harness.files.crosses.contents import Cross, without_design
from harness.files.crosses.qtl2 import is_qtl2, read_qtl2
from harness.files.crosses.rqtl import read_rotated_phenotypes, read_rqtl

__all__ = [
    "Cross",
    "is_qtl2",
    "read_qtl2",
    "read_rotated_phenotypes",
    "read_rqtl",
    "without_design",
]
