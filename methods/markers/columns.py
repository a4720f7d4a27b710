"""The columns of a scan, beside each variable's score."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import numpy as np

from harness.association.adjustment import Adjustment
from harness.model import Dataset, Positions
from harness.stats.g_test import Tests


class ScanColumns(Mapping[str, np.ndarray]):
    """Each is made when it is read, so sweeps and splits do not pay for the odds ratios."""

    def __init__(
        self, data: Dataset, tests: Tests, evidence: np.ndarray, odds: Adjustment | None
    ) -> None:
        self.data, self.tests, self.evidence, self.odds = data, tests, evidence, odds

    def __getitem__(self, name: str) -> np.ndarray:
        return self._makers()[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._makers()

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers())

    def __len__(self) -> int:
        return len(self._makers())

    def _makers(self) -> dict[str, Callable[[], np.ndarray]]:
        data, makers = self.data, dict[str, Callable[[], np.ndarray]]()
        if data.positions is not None and data.variant_names:
            makers["chromosome"] = lambda: self._loci.chromosomes
            makers["position"] = lambda: np.where(
                self._loci.chromosomes != "", self._loci.starts, 0
            )
        if (alleles := data.alleles) is not None:
            makers |= {"allele": lambda: alleles[:, 0], "other_allele": lambda: alleles[:, 1]}
        if self.odds is not None:
            makers["odds_ratio"] = lambda: np.exp(self._log_odds_ratios[0])
            makers["log_odds_se"] = lambda: self._log_odds_ratios[1]
        return makers | {
            "chi_square": lambda: self.tests.statistic,
            "df": lambda: self.tests.df,
            "p": lambda: 10**-self.evidence,
            "minus_log10_p": lambda: self.evidence,
        }

    @cached_property
    def _loci(self) -> Positions:
        assert self.data.positions is not None
        return self.data.positions.of(self.data.variant_names)

    @cached_property
    def _log_odds_ratios(self) -> np.ndarray:
        assert self.odds is not None
        return self.odds.log_odds_ratios(~np.isnan(self.evidence))
