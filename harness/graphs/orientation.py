"""Meek's rules, and the equivalence class of a DAG."""

import numpy as np

from harness.graphs.paths import successors
from harness.stats.jit import inline_kernel, inner_kernel, kernel


@inline_kernel
def adjacent(marks: np.ndarray, x: int, y: int) -> bool:
    return marks[x, y] | marks[y, x]


@inline_kernel
def directed(marks: np.ndarray, x: int, y: int) -> bool:
    return marks[x, y] & (not marks[y, x])


@inline_kernel
def undirected(marks: np.ndarray, x: int, y: int) -> bool:
    return marks[x, y] & marks[y, x]


@inline_kernel
def direct(marks: np.ndarray, x: int, y: int) -> None:
    marks[x, y], marks[y, x] = True, False


@inline_kernel
def triple_key(count: int, x: int, y: int, z: int) -> int:
    """A number for the path x-y-z among `count` nodes, ascending in (y, min(x, z), max(x, z))."""
    return (y * count + min(x, z)) * count + max(x, z)


@inner_kernel
def skeleton_of(marks: np.ndarray) -> np.ndarray:
    skeleton = np.empty(marks.shape, np.bool_)
    for x in range(len(marks)):
        for y in range(len(marks)):
            skeleton[x, y] = adjacent(marks, x, y)
    return skeleton


@kernel
def equivalence_class(dag: np.ndarray, variants: int) -> np.ndarray:
    """The marks that a DAG's equivalence class shares, given that nothing causes `variants`."""
    marks = skeleton_of(dag)
    starts, nodes = successors(marks)
    for y in range(variants, len(dag)):
        around = nodes[starts[y] : starts[y + 1]]
        for x in around:
            for z in around:
                collider = x != z and dag[x, y] and dag[z, y] and not adjacent(dag, x, z)
                if x < variants or collider:
                    direct(marks, x, y)
    apply_meek_rules(marks, variants, np.empty(0, np.int64))
    return marks


@kernel
def apply_meek_rules(marks: np.ndarray, variants: int, ambiguous: np.ndarray) -> None:
    """Direct edges in place by rules 1 to 3, in pcalg's order, but none into the first `variants`.

    `ambiguous` holds the sorted keys of triples that may not serve as non-colliders.
    """
    count = len(marks)
    starts, nodes = successors(skeleton_of(marks))
    listed = np.empty(len(nodes), np.bool_)
    changed = True
    while changed:
        changed = False
        for rule in range(1, 4):
            # A pass lists its pairs first, and then works on the changing graph.
            for b in range(count):
                for slot in range(starts[b], starts[b + 1]):
                    a = nodes[slot]
                    listed[slot] = directed(marks, a, b) if rule == 1 else undirected(marks, a, b)
            for b in range(variants, count):
                around = nodes[starts[b] : starts[b + 1]]
                for slot in range(starts[b], starts[b + 1]):
                    if listed[slot]:
                        changed |= _apply_rule(marks, rule, nodes[slot], b, around, ambiguous)


@inner_kernel
def _apply_rule(
    marks: np.ndarray, rule: int, a: int, b: int, around: np.ndarray, ambiguous: np.ndarray
) -> bool:
    changed = False
    for c in around:
        if rule == 1:
            if c != a and undirected(marks, b, c) and _non_collider(marks, a, b, c, ambiguous):
                direct(marks, b, c)
                changed = True
        elif directed(marks, c, b):
            forced = rule == 2 and directed(marks, a, c)
            if rule == 3 and undirected(marks, a, c):
                for d in around:
                    if d > c and undirected(marks, a, d) and directed(marks, d, b):
                        forced |= _non_collider(marks, c, a, d, ambiguous)
            if forced:
                direct(marks, a, b)
                return True
    return changed


@inner_kernel
def _non_collider(marks: np.ndarray, x: int, y: int, z: int, ambiguous: np.ndarray) -> bool:
    if adjacent(marks, x, z):
        return False
    key = triple_key(len(marks), x, y, z)
    slot = np.searchsorted(ambiguous, key)
    return slot == len(ambiguous) or ambiguous[slot] != key
