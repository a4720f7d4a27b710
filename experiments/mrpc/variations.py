"""Three changes to the paper's design: mixed signal, outliers, and a known skeleton."""

from __future__ import annotations

import numpy as np
import pandas as pd

import harness

from .cells import (
    METRICS,
    NULLS,
    SIGNALS,
    SIZES,
    add_cells,
    cells_of,
    claim_lead_throughout,
    excused,
    lead,
    replicates,
)

METHODS = ["mrpc", "mmhc", "pc"]
BETA = 0.005
FAR, RARELY = 0.1, 0.1


def mixed_signal(study: harness.Study) -> None:
    cells = _complex(study, "mixed_signal", {"data.signal": ["mixed"]})
    add_cells(study, cells, "mixed_signal", "Each edge draws its signal from 0.2, 0.5 and 1.")
    claim_lead_throughout(study, "MRPC beats pc and mmhc with mixed signal too", cells, "")


def outliers(study: harness.Study) -> None:
    betas = {f"{method}.beta": [0, BETA] for method in METHODS}
    cells = _complex(study, "outliers", {"data.signal": SIGNALS, "data.outliers": 10} | betas)
    order = [f"{method}(beta={beta})" for method in METHODS for beta in (BETA, 0)]
    cells = cells.sort_values(
        "method", key=lambda m: m.map(dict(zip(order, range(6)))), kind="stable"
    )
    add_cells(
        study,
        cells,
        "outliers",
        f"Ten samples are outliers. In the paper only MRPC has robust correlation (beta={BETA}).",
    )

    def least_lead(metric: str, beta: float) -> tuple[float, float]:
        leads = [lead(cells, order[0], f"{rival}(beta={beta})", metric) for rival in METHODS[1:]]
        return min((gap.mean(), np.sqrt((se**2).sum()) / len(se)) for gap, se in leads)

    recall, precision, *fair = (least_lead(m, beta) for beta in (0, BETA) for m in METRICS)
    study.claim(
        "With outliers, robust MRPC far outdoes pc and mmhc",
        "substantially",
        *min(recall, precision),
        holds=min(recall, precision)[0] >= FAR,
        note=f"Holds if its mean lead over the better of them is {FAR} or more in both recall and "
        f"precision; it is {recall[0]:+.3f} and {precision[0]:+.3f}. If they get robust "
        f"correlation too: {fair[0][0]:+.3f} and {fair[1][0]:+.3f}.",
    )


def known_skeleton(study: harness.Study) -> None:
    results = study.run("known_skeleton", "mrpc_known_skeleton", replicates=replicates(study))
    cells = excused(study, cells_of(results), results)
    cells["method"] = cells["method"].str.replace(r"\(pairs=.*", "", regex=True)
    cells = cells[~(cells["topology"].isin(NULLS) & (cells["method"] == "cit"))]
    add_cells(study, cells, "known_skeleton", "findr and CIT test only the true pairs.")

    wins, possible = {}, 0
    for method in ("findr", "cit"):
        leads = [lead(cells, method, "mrpc", metric) for metric in METRICS]
        wins[method] = pd.concat([gap > 2 * se for gap, se in leads])
        possible += sum((gap > -2 * se).sum() for gap, se in leads)
    won, made = sum(w.sum() for w in wins.values()), sum(map(len, wins.values()))
    study.claim(
        "With a known skeleton, findr and CIT almost never beat MRPC",
        "in nearly no case",
        f"in {won} of {made}",
        holds=False if won > RARELY * made else bool(possible <= RARELY * made) or "undecided",
        note=f"Holds if they may lead in at most {RARELY:.0%} of the cells' recalls and "
        "precisions, and differs if they lead in more by over two standard errors. Such leads: "
        + ", ".join(f"{method} {w.sum()} of {len(w)}" for method, w in wins.items())
        + ".",
    )


def _complex(study: harness.Study, name: str, settings: dict[str, object]) -> pd.DataFrame:
    settings = {"topology": "complex", "data.n": SIZES, "replicates": replicates(study)} | settings
    return cells_of(study.run(name, methods=METHODS, settings=settings))
