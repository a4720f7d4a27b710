"""What flows through the harness: data, the truth behind it, and what a method makes of it."""

from harness.model.correlations import Correlations
from harness.model.dataset import Dataset
from harness.model.graph import Graph
from harness.model.markers import Markers, MarkerTruth
from harness.model.network import Network
from harness.model.packed import PackedGenotypes
from harness.model.positions import Positions
from harness.model.result import Result
from harness.model.targets import Targets, TargetsTruth
from harness.model.truth import Truth

__all__ = [
    "Correlations",
    "Dataset",
    "Graph",
    "MarkerTruth",
    "Markers",
    "Network",
    "PackedGenotypes",
    "Positions",
    "Result",
    "Targets",
    "TargetsTruth",
    "Truth",
]
