"""limma's moderated t-test (Smyth 2004) of the knock-outs against the wild type."""

import math

import numpy as np

from harness.model import Dataset, Targets
from harness.stats.multiple import adjust

from .groups import knocked_out_samples, reasons, split_genes, untested_note, without
from .moderation import moderated_t


def limma(data: Dataset, *, fdr: float) -> Targets:
    """As in R, every gene informs the prior, and a constant one counts as a test with p = 1."""
    knocked_out_samples(data)
    change, t, log_p, constant, prior_df, prior = moderated_t(data)
    faults = {"constant": constant, "too few samples": np.isnan(log_p)}
    reason, untested = reasons(faults)
    genes, vectors = data.phenotype_names, [change, t, log_p, reason, untested]
    if data.knockout is not None:
        column, genes = split_genes(data)
        vectors = [without(vector, column) for vector in vectors]
    change, t, log_p, reason, untested = vectors
    p = np.exp(log_p)
    q = adjust(p, "fdr")
    return Targets(
        genes,
        (q <= fdr) & ~untested,
        np.where(untested, np.nan, -log_p / math.log(10)),
        details={"log_fold_change": change, "t": t, "p_value": p, "q_value": q, "reason": reason},
        extras={"prior": {"df": [prior_df], "variance": [prior]}},
        notes=untested_note(genes, reason, untested),
    )
