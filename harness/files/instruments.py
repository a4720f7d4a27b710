"""Each gene's instruments: a plain list, or the significant rows of an eQTL mapper's results."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from harness.errors import InputError
from harness.files.pairs import grouped, pair_columns, pair_table
from harness.files.tables import find_column, to_flags, to_numbers
from harness.stats.multiple import adjust

LEVEL = 0.05
# Headings, from the most conclusive kind to the least.
VERDICT = ("significant", "is_significant", "is_eGene", "bwd_sig")
ADJUSTED = ("qval", "qvalue", "q", "fdr", "padj", "adj.P.Val", "p_adjusted", "adjusted_p", "bh")
THRESHOLD = ("pval_nominal_threshold", "pval_threshold")
BY_GENE = ("pval_beta", "adj_beta_pval", "bpval", "p_beta", "pval_perm", "adj_emp_pval", "ppval")
NOMINAL = ("pval_nominal", "nom_pval", "npval", "pvalue", "pval", "p", "p_wald")
TESTED = ("num_var", "n_var_in_cis", "nvar", "n_variants")
# QTLtools writes no header. By the number of columns, without and with --std-err: the one to judge.
QTLTOOLS = {
    **dict.fromkeys((15, 16), ("nom_pval", 11)),
    **dict.fromkeys((20, 21), ("adj_beta_pval", -1)),
    **dict.fromkeys((22, 24), ("bwd_sig", -1)),
}


def read_instruments(path: Path, notes: list[str]) -> dict[str, tuple[str, ...]]:
    table = _from_qtltools(pair_table(path, "gene", "variant"))
    genes, variants = pair_columns(table, path, "gene", "variant")
    if judged := _significant(table, genes, path):
        kept, rule = judged
        if not kept.any():
            raise InputError(
                f"{path} has no instrument: none of its {len(kept):,} rows has {rule}."
            )
        if not kept.all():
            notes.append(f"{path}: kept the {kept.sum():,} of {len(kept):,} rows with {rule}.")
        genes, variants = genes[kept], variants[kept]
    return grouped(genes, variants, path)


def _from_qtltools(table: pd.DataFrame) -> pd.DataFrame:
    """The results of `QTLtools cis`, whose fifth column is the strand."""
    if table.attrs["headed"] or table.shape[1] not in QTLTOOLS or {*table["5"]} - {"+", "-"}:
        return table
    heading, column = QTLTOOLS[table.shape[1]]
    table = table.iloc[:, [0, 5, 7, column]]
    return table.set_axis(["gene", "n_var_in_cis", "variant", heading], axis=1)


def _significant(
    table: pd.DataFrame, genes: pd.Series, path: Path
) -> tuple[np.ndarray, str] | None:
    """Which rows are significant, and by what rule; None if the table holds no test."""
    if (column := find_column(table, *VERDICT)) is not None:
        return to_flags(column, path), f"{column.name} true"
    nominal, threshold = find_column(table, *NOMINAL), find_column(table, *THRESHOLD)
    if (column := find_column(table, *ADJUSTED)) is not None:
        return _p_values(column, path) <= LEVEL, f"{column.name} at most {LEVEL}"
    if nominal is not None and threshold is not None:
        kept = _p_values(nominal, path) <= _p_values(threshold, path)
        return kept, f"{nominal.name} at most {threshold.name}"
    if (column := find_column(table, *BY_GENE)) is not None:
        p = np.nan_to_num(_p_values(column, path), nan=1)
        rule = f"{column.name} significant at a false discovery rate of {LEVEL}"
        return adjust(p, "fdr") <= LEVEL, rule
    if nominal is None:
        return None
    tested = find_column(table, *TESTED)
    count = genes.map(genes.value_counts()) if tested is None else to_numbers(tested, path)
    rule = f"{nominal.name} at most {LEVEL} after Bonferroni's correction for the gene's variants"
    return _p_values(nominal, path) * np.asarray(count) <= LEVEL, rule


def _p_values(column: pd.Series, path: Path) -> np.ndarray:
    values = to_numbers(column, path)
    if len(odd := values[(values < 0) | (values > 1)]):
        raise InputError(f"{path}: column '{column.name}' holds {odd[0]:g}, not a probability.")
    return values
