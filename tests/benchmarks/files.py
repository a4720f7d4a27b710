"""Reading a user's tables, preparing an eQTL study, and power."""

from pathlib import Path

import numpy as np
import pandas as pd

import harness
from harness.files.genotypes import read_genotypes
from harness.files.inputs import Inputs, read_inputs
from harness.files.output import write_csv
from tests.benchmarks.timing import benchmark, mendelbench, program


def reading(genes, turned):
    values = np.random.default_rng(0).normal(size=(1000, genes)).round(4)
    table = pd.DataFrame(values).add_prefix("G").add_prefix("S", axis=0)
    write_csv((table.T if turned else table).reset_index(names=""), Path("table.csv"))
    return {
        "python": lambda: read_inputs(Inputs(phenotypes=Path("table.csv"))),
        "pandas": lambda: pd.read_csv("table.csv", index_col=0),
    }


@benchmark(small=2000, usual=20_000, large=200_000)
def read_columns(genes):
    """1,000 samples in rows, {size:,} genes"""
    return reading(genes, turned=False)


@benchmark(small=2000, usual=20_000, large=200_000)
def read_rows(genes):
    """{size:,} genes in rows, 1,000 samples"""
    return reading(genes, turned=True)


def exported(snps, *options):
    dummy = "--dummy", 2044, snps, 0.01, "acgt", "--seed", 1, "--threads", 1
    program("plink2", *dummy, *options, "--out", "cohort")()


@benchmark(small=49_000, usual=490_000, large=4_900_000)
def read_pgen(snps):
    """2,044 × {size:,}"""
    import pgenlib

    def library():
        pgenlib.PvarReader(b"cohort.pvar")
        pgenlib.PgenReader(b"cohort.pgen").read_range(0, snps, np.empty((snps, 2044), np.int8))

    exported(snps, "--make-pgen")
    return {"python": lambda: read_genotypes(Path("cohort.pgen")), "pgenlib": library}


@benchmark(small=500, usual=5000, large=50_000)
def read_bgen(snps):
    """2,044 × {size:,}"""
    from bgen import BgenReader

    exported(snps, "--export", "bgen-1.2")
    return {
        "python": lambda: read_genotypes(Path("cohort.bgen")),
        "bgen": lambda: [variant.alt_dosage for variant in BgenReader("cohort.bgen")],
    }


@benchmark(small=500, usual=5000, large=50_000)
def read_ped(snps):
    """2,044 × {size:,}"""
    exported(snps, "--make-bed")
    plink = "plink1.9", "--threads", 1, "--allow-no-sex"
    program(*plink, "--bfile", "cohort", "--recode", "--out", "cohort")()
    return {
        "python": lambda: read_genotypes(Path("cohort.ped")),
        "PLINK": program(*plink, "--file", "cohort", "--make-bed", "--out", "peer"),
    }


@benchmark(small=200, usual=2000, large=20_000)
def lead_variants(genes):
    """{size:,} genes, 10 variants each and 200 in a window, 20 covariates, n = 500"""
    from harness.preparation.steps import lead_variants

    rng = np.random.default_rng(0)
    names = [f"T{i + 1}" for i in range(genes)] + [f"V{i + 1}" for i in range(10 * genes)]
    starts = np.r_[np.arange(genes) * 10**5, np.arange(10 * genes) * 10**4]
    data = harness.Dataset(
        rng.normal(size=(500, genes)),
        rng.integers(3, size=(500, 10 * genes), dtype=np.int8),
        covariates=rng.normal(size=(500, 20)),
        positions={"name": names, "chromosome": ["1"] * len(names), "start": starts},
    )
    return {"python": lambda: lead_variants(data, [])}


@benchmark(small=4, usual=10, large=30)
def power(genes):
    """mrpc on every edge of a random network of {size} genes"""
    settings = "topology=random", f"topology.genes={genes}", "seed=1"
    return {"command": mendelbench("power", *settings, "--jobs", "1", "--no-tracking")}
