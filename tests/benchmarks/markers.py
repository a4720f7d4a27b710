"""Quality control, the searches for markers, and the formats and generators of cohorts."""

from pathlib import Path

import numpy as np
import pandas as pd

import harness
from harness.files.genotypes import read_genotypes, write_bed
from harness.generators.cohort import INTERCEPT, Population
from harness.model import PackedGenotypes
from tests.benchmarks.timing import SelfTimed, benchmark, best_time, mendelbench, program, r_code

SNPS = {"small": 49_000, "usual": 490_000, "large": 4_900_000}
PLINK = ("plink1.9", "--threads", 1, "--allow-no-sex", "--bfile", "cohort", "--out", "peer")
PLINK2 = ("plink2", "--threads", 1, "--bfile", "cohort", "--out", "peer")
PLAIN = {"qc": False, "ancestry": "none", "family_alpha": "none"}  # as bnlearn searches
FILTERS = ("--geno", 0.05, "--maf", 0.01, "--hwe", 1e-5)


def cohort(snps, *settings):
    """Also as cohort.bed."""
    data, _ = harness.simulate("data=cohort", f"data.snps={snps}", "seed=11", *settings)
    write_bed(data, Path("cohort.bed"))
    return data


@benchmark(**SNPS)
def qc_and_scan(snps):
    """2,044 × {size:,}, from the .bed file to each SNP's verdict and p-value"""
    cohort(snps, "data.decoys=0.1")

    def scan():
        file = read_genotypes(Path("cohort.bed"))
        data = harness.Dataset(None, file.values, variant_names=file.variants, group=file.outcome)
        harness.infer("univariate", data, ancestry="none")

    return {
        "python": scan,
        "PLINK, QC alone": program(*PLINK, *FILTERS, "--write-snplist"),
        "PLINK, scan alone": program(*PLINK, "--assoc"),
        "PLINK, both": program(*PLINK, *FILTERS, "--assoc"),
    }


@benchmark(**SNPS)
def calls_alone(snps):
    """2,044 × {size:,}: QC and the scan, less each side's time to read the .bim and .fam files"""
    data = cohort(snps, "data.decoys=0.1")

    def scan():
        codes = np.memmap("cohort.bed", np.uint8, "r", 3, data.packed.codes.shape)
        harness.infer(
            "univariate", data.replace(packed=PackedGenotypes.whole(codes, data.n)), ancestry="none"
        )

    both = program(*PLINK, *FILTERS, "--assoc")
    start = program(*PLINK, "--from", "snp1", "--to", "snp1", "--write-snplist")
    return {"python": scan, "PLINK": SelfTimed(lambda: best_time(both) - best_time(start))}


@benchmark(**SNPS)
def ancestry_and_scan(snps):
    """2,044 × {size:,} of three ancestries, from the .bed file to adjusted odds ratios

    PLINK 2 thins the variants to as many as we do, which is quicker than its usual recipe.
    """
    write_bed(three_ancestries(snps), Path("cohort.bed"))

    def scan():
        found = harness.infer("univariate", harness.read_data(genotypes="cohort.bed"))
        assert "2 principal components" in found.notes[0]
        return found.score_table

    def peer():
        program(*PLINK2, "--thin-count", 30_000, "--indep-pairwise", 200, 50, 0.2)()
        program(*PLINK2, "--extract", "peer.prune.in", "--pca", 2)()
        program(*PLINK2, *FILTERS[:4], "--covar", "peer.eigenvec", "--glm", "hide-covar")()

    command = ("infer", "univariate", "--genotypes", "cohort.bed", "--splits", 0)
    contenders = {"python": scan, "command": mendelbench(*command)}
    return contenders | {"PLINK 2": peer} if snps <= SNPS["usual"] else {"python": scan}


def three_ancestries(snps, fst=0.05):
    """The cohort generator's SNPs, in populations with different shares of cases."""
    rng = np.random.default_rng(11)
    population, parts = Population(rng, snps, missing=True, decoys=0), []
    shared = population.frequencies * (1 / fst - 1)
    for seed, (cases, controls) in enumerate([(180, 500), (280, 400), (404, 280)]):
        population.frequencies = rng.beta(shared, 1 / fst - 1 - shared).clip(0.001, 0.999)
        parts.append(population.sample(seed, "S", cases, controls, INTERCEPT, effect=1))
    packed = PackedGenotypes.whole(np.hstack([part.packed.codes for part in parts]), 2044)
    fields = {key: getattr(parts[0], key) for key in ("variant_names", "alleles", "positions")}
    return harness.Dataset(None, packed, group=np.hstack([part.group for part in parts]), **fields)


@benchmark(small=2_000, usual=20_000, large=200_000)
def hiton(snps):
    """1,366 × {size:,}, without QC"""
    data = cohort(snps, "data.n=1366", "data.missingness=false")
    contenders = {"python": lambda: harness.infer("hiton", data, **PLAIN)}
    if snps <= 20_000:
        np.append(data.packed.calls(), data.group).astype(np.uint8).tofile("calls")
        setup = (
            f"library(bnlearn); x <- as.integer(readBin('calls', 'raw', 1366 * {snps + 1}));"
            "x <- as.data.frame(lapply(as.data.frame(matrix(x, 1366)), factor))"
        )
        timed = "learn.nbr(x, tail(names(x), 1), 'si.hiton.pc', test = 'mi-adf')"
        contenders["bnlearn"] = r_code(setup, timed, repeats=1)
    return contenders


@benchmark(**SNPS)
def tie(snps):
    """2,044 × {size:,}, --ancestry none; the command also checks missingness and 50 splits"""
    data = cohort(snps)
    contenders = {"python": lambda: harness.infer("tie", data, ancestry="none")}
    if snps <= SNPS["usual"]:
        contenders["command"] = mendelbench(
            "infer", "tie", "--genotypes", "cohort.bed", "--ancestry", "none"
        )
    return contenders


@benchmark(small=12, usual=982, large=10_000)
def equivalent(noise):
    """simulate 750 samples with {size:,} noise variables, and find their boundaries"""
    settings = ("data=equivalent", f"data.noise={noise}")
    return {"python": lambda: harness.infer("tie", harness.simulate(*settings)[0])}


@benchmark(**SNPS)
def simulate_cohort(snps):
    """2,044 × {size:,}"""
    return {"python": lambda: harness.simulate("data=cohort", f"data.snps={snps}")}


@benchmark(small=500, usual=5_000, large=50_000)
def read_raw(snps):
    """2,044 × {size:,}"""
    return exported(snps, "A", "peer.raw") | {"pandas": lambda: pd.read_csv("peer.raw", sep=" ")}


@benchmark(small=500, usual=5_000, large=50_000)
def read_vcf(snps):
    """2,044 × {size:,}"""
    return exported(snps, "vcf-iid", "peer.vcf")


def exported(snps, form, file):
    cohort(snps)
    program(*PLINK, "--recode", form)()
    return {"python": lambda: read_genotypes(Path(file))}
