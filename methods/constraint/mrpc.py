"""MRPC (Badsha & Fu 2019): PC with online FDR control, oriented by Mendelian randomisation."""

import numpy as np

from harness.association.correlation import correlation_of
from harness.model import Dataset, Network
from harness.stats.jit import boolean, inner_kernel, integer, kernel

from .independence import CONTROLS, MADE, Settings, Tests, dependent, new_tests, pair_scores
from .network import searched_network
from .skeleton import Skeleton, find_skeleton, in_sepset, neighbours


def mrpc(data: Dataset, *, fdr: float, control: str, subsets: int, beta: float) -> Network:
    correlation, variants = correlation_of(data, beta=beta), len(data.variant_names)
    settings = Settings.of(data.effective_n, CONTROLS[control], fdr, subsets)
    return searched_network(data, search, settings, correlation, variants)


@kernel
def search(
    settings: Settings, logged: bool, correlation: np.ndarray, variants: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int, int]:
    tests = new_tests(correlation, settings, logged)
    skeleton = find_skeleton(tests, settings, boolean(True))
    count = len(correlation)
    marks = np.zeros((count, count), np.bool_)
    for variant in range(variants):
        for y in neighbours(skeleton, variant):
            marks[variant, y] = True
    _mark_colliders(tests, skeleton, marks)
    if _extend_from_parents(tests, skeleton, marks, variants):
        _reach_unmarked_nodes(tests, skeleton, marks, variants)
    for x in range(count):
        for y in neighbours(skeleton, x):
            if not (marks[x, y] or marks[y, x]):
                marks[x, y] = marks[y, x] = True
    log = np.array(tests.log)
    return marks, pair_scores(marks, tests.weakest), log, tests.counts[MADE], skeleton.crowded


@inner_kernel
def _mark_colliders(tests: Tests, skeleton: Skeleton, marks: np.ndarray) -> None:
    for y in range(len(marks)):
        around = neighbours(skeleton, y)
        for x in around:
            for z in around:
                if x == z or skeleton.adjacent[x, z] or marks[y, x] or marks[z, y] or marks[y, z]:
                    continue
                if not in_sepset(skeleton, y, x, z) and _collides(tests, x, y, z):
                    marks[x, y] = marks[z, y] = True


@inner_kernel
def _extend_from_parents(
    tests: Tests, skeleton: Skeleton, marks: np.ndarray, variants: int
) -> bool:
    """Orient the other edges of each phenotype that has a parent. Were there any?"""
    children = [y for y in range(variants, len(marks)) if len(_parents(skeleton, marks, y))]
    for y in children:
        x = _parents(skeleton, marks, y)[0]
        others = [z for z in neighbours(skeleton, y) if not marks[z, y]]
        for z in others:
            _orient_triplet(tests, skeleton, marks, x, y, z)
    return len(children) > 0


@inner_kernel
def _reach_unmarked_nodes(
    tests: Tests, skeleton: Skeleton, marks: np.ndarray, variants: int
) -> None:
    """Visit the nodes that have edges but no marks, in the R package's order and manner."""
    count = len(marks)
    turn = np.full(count, -1)  # a node's lowest neighbour above it, or `count`
    for z in range(count):
        unmarked, above = len(neighbours(skeleton, z)) > 0, count
        for y in neighbours(skeleton, z):
            unmarked &= not (marks[y, z] or marks[z, y])
            above = min(above, y) if y > z else above
        turn[z] = above if unmarked else -1
    waiting = [z for z in range(count) if turn[z] >= 0]
    for now in range(count + 1):
        for z in waiting:
            if turn[z] != now:
                continue
            around = [y for y in neighbours(skeleton, z) if variants or y < z]
            parents = [_parents(skeleton, marks, y) for y in around]
            entries = [x for group in parents for x in group]
            if len(around) > 1:
                # The package reads positions as node numbers here; we match its graphs.
                for position in range(len(around)):
                    for _ in parents[position]:
                        entries.append(position)
            if 0 < len(around) <= len(entries):
                x, y = entries[len(around) - 1], around[-1]
                if x != y and x != z:
                    _orient_triplet(tests, skeleton, marks, x, y, z)


@inner_kernel
def _orient_triplet(
    tests: Tests, skeleton: Skeleton, marks: np.ndarray, x: int, y: int, z: int
) -> None:
    if skeleton.adjacent[x, y] and skeleton.adjacent[x, z]:
        marks[y, z] = marks[z, y] = True
    elif marks[y, z] or marks[z, y]:
        return
    elif in_sepset(skeleton, y, x, z):
        marks[y, z] = True
    elif marks[x, y] and not marks[y, x]:
        marks[z, y] = _collides(tests, x, y, z)
        marks[y, z] = not marks[z, y]


@inner_kernel
def _collides(tests: Tests, x: int, y: int, z: int) -> bool:
    tests.given[0] = y
    return dependent(tests, x, z, integer(1))


@inner_kernel
def _parents(skeleton: Skeleton, marks: np.ndarray, y: int) -> list[int]:
    return [x for x in neighbours(skeleton, y) if marks[x, y]]
