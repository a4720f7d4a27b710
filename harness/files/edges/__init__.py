"""Every layout of a network as one list of edges."""

from pathlib import Path

from harness.files.edges.adjacency import is_adjacency, read_adjacency
from harness.files.edges.contents import EdgeList
from harness.files.edges.lists import SOURCE, read_list, read_tetrad
from harness.files.tables import open_sheet, plain

__all__ = ["EdgeList", "read_edges"]


def read_edges(path: str | Path, prediction: bool = False) -> EdgeList:
    """A `prediction` is expected to rank its edges, by whichever column can do so."""
    sheet = open_sheet(path)
    if any(" ".join(row).startswith("Graph Nodes:") for row in sheet.remarks + sheet.rows):
        return read_tetrad(sheet.path)
    if {*map(plain, sheet.header)}.isdisjoint(SOURCE) and is_adjacency(sheet):
        return read_adjacency(sheet)
    return read_list(sheet, prediction)
