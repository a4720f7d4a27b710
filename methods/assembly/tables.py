"""What assembly reports beside its network."""

from typing import Any

import numpy as np

from harness.association.module_eqtls import Sets, filled_rows, members
from harness.model import Dataset, Network
from harness.stats.manova import manova

from .modules import module_tests

GROUPS = ("cases", "controls")


def listed(sets: Sets, key: str, value: str) -> dict[str, Any]:
    """A row for each name of each set."""
    keys = [name for name, own in sets.items() for _ in own]
    return {key: keys, value: [name for own in sets.values() for name in own]}


def module_table(data: Dataset, modules: Sets) -> dict[str, Any]:
    sizes = [len(genes) for genes in modules.values()]
    tests = {key: values.repeat(sizes) for key, values in module_tests(data, modules).items()}
    return listed(modules, "module", "gene") | tests


def eqtl_table(data: Dataset, modules: Sets, eqtls: Sets, instruments: Sets) -> dict[str, Any]:
    """Each eQTL with its module's genes nearby, and its MANOVA against the whole module."""
    names = members(modules) + members(eqtls)
    rows = dict(zip(names, filled_rows(data, names)))
    near, pillai, p = [], [np.empty(0)], [np.empty(0)]
    for module, variants in eqtls.items():
        if variants:
            genes = modules[module]
            near += [";".join(g for g in genes if v in instruments.get(g, ())) for v in variants]
            expression, genotypes = (np.array([rows[k] for k in own]) for own in (genes, variants))
            tests = manova(expression, genotypes, data.effective_n)
            pillai.append(tests.pillai)
            p.append(tests.p)
    columns = {"near": near, "pillai": np.concatenate(pillai), "p": np.concatenate(p)}
    return listed(eqtls, "module", "variant") | columns


def difference_table(cases: Network, controls: Network) -> dict[str, Any]:
    """The edges that only one group's network has, or that the two direct in opposite ways."""
    a, b = cases.calls, controls.calls
    assert a is not None and b is not None
    sources, targets = np.nonzero((a & ~b) | (b & ~a & ~a.T))
    in_cases, in_controls = (
        network.details["vote_support"][sources, targets] for network in (cases, controls)
    )
    kind = np.where(b[targets, sources], "reversed in controls", "cases only")
    names = np.array(cases.names)
    columns = {
        "source": names[sources],
        "target": names[targets],
        "difference": np.where(a[sources, targets], kind, "controls only"),
        "support_cases": in_cases,
        "support_controls": in_controls,
    }
    order = np.argsort(-abs(in_cases - in_controls), kind="stable")
    return {key: values[order] for key, values in columns.items()}
