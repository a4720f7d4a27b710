"""The curve that an edge takes between two nodes of a layout."""

from __future__ import annotations

from itertools import product

import numpy as np

from harness.report.layout import Layout

# How far each of a cubic curve's two pulls lies to the left, in lengths of the edge. Gentle first.
SWINGS = (0.0, 0.13, -0.13, 0.25, -0.25, 0.4, -0.4, 0.6, -0.6, 0.85, -0.85)
BENDS = np.array(sorted(product(SWINGS, SWINGS), key=lambda b: np.hypot(*b) + abs(b[0] - b[1])))
CLEARANCE = 0.07
CROSSING = 100  # a point inside a node or off the page, against one that is merely close


def route(layout: Layout, source: int, target: int, paired: bool) -> np.ndarray:
    """Points from rim to rim. The curve bends away from its reverse, and around other nodes."""
    bends = BENDS[(BENDS > 0).all(axis=1)] if paired else BENDS
    gentlest = _curves(layout, source, target, bends[:1])
    if layout.clusters or not _costs(layout, source, target, gentlest)[0]:
        return gentlest[0]
    curves = _curves(layout, source, target, bends)
    return curves[_costs(layout, source, target, curves).argmin()]


def _curves(layout: Layout, source: int, target: int, bends: np.ndarray) -> np.ndarray:
    """By bend, point and axis."""
    start, end = layout.points[source], layout.points[target]
    normal = np.array([start[1] - end[1], end[0] - start[0]])
    near = (2 * start + end) / 3 + bends[:, :1] * normal
    far = (start + 2 * end) / 3 + bends[:, 1:] * normal
    first, last = _rim(layout, source, near), _rim(layout, target, far)
    # A pull inside a wide node would turn the curve back on itself.
    near += (2 * (first - start) + (last - end)) / 3
    far += ((first - start) + 2 * (last - end)) / 3
    t = np.linspace(0, 1, 8 if layout.clusters else 40)
    weights = np.column_stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return weights @ np.stack([first, near, far, last], axis=1)


def _rim(layout: Layout, node: int, towards: np.ndarray) -> np.ndarray:
    rays = towards - layout.points[node]
    square = layout.names[node] in layout.variants
    reach = np.linalg.norm(rays / layout.radii[node], np.inf if square else 2, 1, keepdims=True)
    return layout.points[node] + rays / reach * (0.95 if square else 1.05)


def _costs(layout: Layout, source: int, target: int, curves: np.ndarray) -> np.ndarray:
    others = np.delete(np.arange(len(layout.names)), [source, target])
    radii = layout.radii[others]
    x, y = (abs(curves[..., axis, None] - layout.points[others, axis]) for axis in (0, 1))
    close = (x < radii[:, 0] + CLEARANCE) & (y < radii[:, 1] + CLEARANCE)
    inside = np.hypot(x / radii[:, 0], y / radii[:, 1]) < 1.15
    outside = curves != curves.clip(*layout.bounds)
    return close.sum(axis=(1, 2)) + CROSSING * (inside.sum(axis=(1, 2)) + outside.sum(axis=(1, 2)))
