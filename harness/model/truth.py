"""What only the simulator knows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from harness.model.graph import Graph

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False)
class Truth:
    """The network behind a data set. The other tasks' truths extend it."""

    task: ClassVar[str] = "network"

    graph: Graph
    effects: np.ndarray | None = None  # per edge of the graph, on the scale of the data
    confounded: np.ndarray | None = None  # gene by gene: whether they share a hidden factor
    known: np.ndarray | None = None  # gene by gene: the ordered pairs that a partial truth covers

    @property
    def edges(self) -> pd.DataFrame:
        """The graph as an edge list that `topology=` accepts. An empty target lists a node."""
        import pandas as pd

        graph = self.graph
        kinds = dict.fromkeys(graph.variants, "variant") | dict.fromkeys(graph.hidden, "hidden")
        effects = graph.effects if self.effects is None else self.effects
        rows: list[tuple[Any, ...]] = [(*e[:3], size) for e, size in zip(graph.edges, effects)]
        # `kind` describes the source, so every node but a gene must be a source once.
        listed = {row[0] for row in rows} | {row[1] for row in rows if row[1] not in kinds}
        rows += [(name, None, None, np.nan) for name in graph.names if name not in listed]
        table = pd.DataFrame(rows, columns=["source", "target", "directed", "effect"])
        table["kind"] = [kinds.get(name, "gene") for name in table["source"]]
        if graph.maf is not None:
            table["maf"] = table["source"].map(dict(zip(graph.variants, graph.maf)))
        return table

    @property
    def table(self) -> pd.DataFrame:
        """What `truth.csv` holds."""
        return self.edges
