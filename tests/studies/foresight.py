"""Does `compare` foresee how methods do on a study whose truth it is not told?

    python -m tests.studies.foresight [STUDIES] [FOLDER]

Each study is simulated from a preset of `data=eqtl`, in turn, and written to files. `compare` gets
those files alone. The table has each method's foreseen and actual scores on each study.
"""

import sys
from itertools import cycle
from pathlib import Path

import pandas as pd

import harness
from harness.files.export import write_dataset

PRESETS = ("human", "cross", "compendium")
FIRST_SEED, CIS_WINDOW = 2000, 20_000


def one_study(preset, seed, folder):
    settings = {"data": "eqtl", "data.preset": preset, "seed": seed}
    folder.mkdir(parents=True, exist_ok=True)
    flags = write_dataset(*harness.simulate(settings=settings), folder)
    files = {
        key: folder / flags[key] for key in ("phenotypes", "genotypes", "positions") if key in flags
    }
    quiet = {"jobs": 1, "tracking": False, "report": False}
    advice = harness.compare(**files, cis_window=CIS_WINDOW, out=folder / "comparison", **quiet)
    same_options = {
        f"{name}.{option}": value
        for name, about in advice.results.record["methods"].items()
        for option, value in about["options"].items()
        if option == "variants_first"
    }
    actual = harness.run(
        methods=advice.results.methods,
        settings=settings | same_options,
        replicates=1,
        out=folder / "actual",
        **quiet,
    ).means("aupr", "fdr")
    table = advice.table[["method", "aupr", "fdr", "edges"]]
    table = table.merge(actual[["method", "aupr", "fdr"]], on="method", suffixes=("", "_actual"))
    return table.assign(preset=preset, seed=seed)


def main(studies=30, folder="foresight"):
    seeds = range(FIRST_SEED, FIRST_SEED + int(studies))
    table = pd.concat(
        one_study(preset, seed, Path(folder, str(seed)))
        for preset, seed in zip(cycle(PRESETS), seeds)
    )
    table.to_csv(Path(folder, "foresight.csv"), index=False)
    auprs = table.groupby(["preset", "seed"])["aupr_actual"]
    good = auprs.first() >= 0.9 * auprs.max()
    print(f"The first choice is within 10% of the best AUPR in {good.sum()} of {len(good)}.")
    print(good.groupby("preset").agg(["sum", "count"]))
    near = table["aupr_actual"] >= 0.9 * auprs.transform("max")
    best = near.groupby([table["preset"], table["method"]]).sum().groupby("preset").max()
    print(f"The best method for each preset, chosen in hindsight, is so in {best.sum()}.")
    callers = table.dropna(subset="fdr")
    callers = callers.assign(close=abs(callers["fdr"] - callers["fdr_actual"]) <= 0.2)
    for name, rows in {"all": callers, "20 or more calls": callers.query("edges >= 20")}.items():
        print(f"FDR within 0.2, {name}: {rows['close'].sum()} of {len(rows)}.")
    print(callers.groupby(["preset", "method"]).mean().drop(columns="seed").round(2).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
