"""Prior knowledge from files. Such lists are often genome-wide, so they may name other genes."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from harness.errors import InputError
from harness.files.edges import read_edges
from harness.files.inputs.annotations import shared_names
from harness.files.inputs.flags import Inputs
from harness.files.pairs import read_names
from harness.model.prior import Edges, Prior, arrows

PRIOR_FILES = ("candidate_regulators", "forbidden", "required")


def read_prior(inputs: Inputs, genes: Sequence[str], notes: list[str]) -> Prior | None:
    if not any(getattr(inputs, key) for key in PRIOR_FILES):
        return None
    regulators = None
    if path := inputs.candidate_regulators:
        listed = list(dict.fromkeys(read_names(path, "regulator")))
        regulators = list(shared_names(listed, genes, path, "gene").values())
        notes.append(
            f"{path}: {len(regulators):,} of its {len(listed):,} candidate regulators are among "
            "the genes used."
        )
    forbidden = _edges(inputs.forbidden, "forbidden", genes, notes) if inputs.forbidden else ()
    required = _edges(inputs.required, "required", genes, notes) if inputs.required else ()
    return Prior.among(genes, regulators, forbidden, required)


def _edges(path: Path, kind: str, genes: Sequence[str], notes: list[str]) -> Edges:
    """Those between two of the genes. To forbid an undirected edge forbids both directions."""
    table = read_edges(path).edges.query("called")
    listed = list(zip(table["source"], table["target"]))
    undirected = [edge for edge, directed in zip(listed, table["directed"]) if not directed]
    if undirected and kind == "required":
        a, b = undirected[0]
        raise InputError(f"{path}: a required edge needs a direction, and {a} – {b} has none.")
    listed += [(b, a) for a, b in undirected]
    ours = shared_names([name for edge in listed for name in edge], genes, path, "gene")
    kept = tuple((ours[a], ours[b]) for a, b in listed if a in ours and b in ours)
    note = f"{path}: {len(kept):,} of its {len(listed):,} {kind} edges join two of the genes used."
    if absent := [(a, b) for a, b in listed if a not in ours or b not in ours]:
        note += f" Left out: {arrows(absent)}."
    notes.append(note)
    return kept
