"""The claims that need data which are not ours to ship, each with the command that tests it."""

import harness

INFER = "mendelbench infer mrpc --phenotypes eur.csv.gz --sets sets.csv"
CLAIMS = (
    (
        "In GEUVADIS, rs479844 acts on AP5B1 through OVOL1, and most edges have bootstrap support",
        "most above 50%",
        f"{INFER} --bootstrap 200 --out geuvadis",
    ),
    (
        "Principal components of the whole expression matrix change no graph",
        "0 of 32 sets",
        f"{INFER} --confounders expression.csv --out confounders",
    ),
    (
        "The mediation graphs of GEUVADIS replicate in GTEx",
        "12 of 14 sets",
        f"{INFER} --replicate gtex.csv --out gtex",
    ),
)


def cohorts(study: harness.Study) -> None:
    study.page.text(
        "eur.csv.gz holds the 62 eQTLs and their genes in 373 Europeans, as the R package MRPC "
        "ships them, and sets.csv lists them as variant,gene. GTEx's genotypes need approval from "
        "dbGaP. The paper resamples GTEx up to 373 samples, which inflates false positives; we "
        "test each edge at the second cohort's real size."
    )
    for claim, published, command in CLAIMS:
        study.page.command(command)
        study.claim(claim, published, holds=None, note=f"With the data, run: {command}")
