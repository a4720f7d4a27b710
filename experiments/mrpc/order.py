"""How much an answer varies: between data sets, and with the order of one data set's columns."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import yaml

import harness

from .cells import METRICS, NULLS, QPSO, TOPOLOGIES, grid

SAMPLES, SIGNAL, DATA_SETS = 200, 0.5, 200
AS_IN_THE_PAPER = {"use_instruments": False}
Methods = dict[str, tuple[Any, dict[str, Any]]]  # by label: the method and its options


def column_order(study: harness.Study) -> None:
    spreads = grid(study).groupby("method", sort=False)[[f"{m}_sd" for m in METRICS]].median()
    caption = "The median SD over the cells. Each data set has its genes in a new order."
    study.page.table(spreads.reset_index(), "variation", caption)

    methods: Methods = {name: (name, {}) for name in ("mrpc", "mmhc", "pc", "pc_conservative")}
    methods |= {QPSO: ("qpso", {}), "findr": ("findr", AS_IN_THE_PAPER)}
    methods["cit"] = "cit", AS_IN_THE_PAPER | {"skip_above": 0}
    for name, spec in zip(study.added_names, study.added):
        given = (item for item in study.overrides.items() if item[0].startswith(f"{name}."))
        methods[name] = spec, {key.partition(".")[2]: yaml.safe_load(text) for key, text in given}
    count = min(study.size(DATA_SETS, 10), int(float(study.overrides.get("replicates", DATA_SETS))))
    topologies = [topology for topology in TOPOLOGIES if topology not in NULLS]
    table = pd.DataFrame(study.map(partial(_changes, methods, count, study.seed), topologies))
    study.page.table(
        table,
        "column_order",
        f"The share of {count:,} data sets (n = {SAMPLES}, γ = {SIGNAL}) whose graph changes when "
        "the genes' columns are reversed. Runs that fail are left out.",
    )


def _changes(methods: Methods, count: int, seed: int, topology: str) -> dict[str, Any]:
    settings = {"topology": topology, "data.n": SAMPLES, "data.signal": SIGNAL, "seed": seed}
    changed = np.full((count, len(methods)), np.nan)
    for replicate in range(count):
        data, _ = harness.simulate(settings=settings, replicate=replicate)
        orders = data, data.select(data.variant_names + data.phenotype_names[::-1])
        for column, (method, options) in enumerate(methods.values()):
            try:
                first, second = (_marks(harness.infer(method, d, **options)) for d in orders)
            except Exception:  # the grid's sweep reports what fails or is skipped
                continue
            changed[replicate, column] = first != second
    return {"topology": topology} | dict(zip(methods, pd.DataFrame(changed).mean()))


def _marks(network: harness.Network) -> set[tuple[str, str]]:
    assert network.calls is not None
    return {(network.names[a], network.names[b]) for a, b in np.argwhere(network.calls).tolist()}
