"""The ingredients of a simulated eQTL study, and the presets that match real ones.

`conf/data/eqtl.yaml` describes each field. The presets were set by comparing statistics of the
data with the real ones, as `tests/studies/calibration.py` prints them, and never by a method's
score.
"""

from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Design:
    n: int
    population: str
    signal: float
    hidden_activity: float
    factors: int
    factor_share: float
    factor_decay: float
    technical: float
    unmeasured: float
    unmeasured_signal: float
    measurement_error: float
    spread: float
    cis: float = 0.0
    eqtl_regulators: float = 0.0
    protein_variants: float = 0.0
    heritable: float = 0.0
    hotspots: float = 0.0
    ancestries: int = 1
    stratification: float = 0.0
    batches: float = 0.5
    skew: float = 1.0
    repeats: float = 1.0
    quality: float = 0.25
    assay: str = "array"
    depth: float = 300.0
    silent: float = 0.1
    genotypes: str | None = None


PRESETS = {
    # Lymphoblastoid lines of 360 Europeans (GEUVADIS).
    "human": Design(
        n=360,
        population="outbred",
        signal=0.35,
        hidden_activity=0.5,
        factors=10,
        factor_share=0.17,
        factor_decay=1.3,
        technical=0.5,
        unmeasured=1.0,
        unmeasured_signal=0.27,
        measurement_error=0.2,
        spread=0.45,
        cis=0.06,
        protein_variants=0.1,
        hotspots=0.05,
        ancestries=3,
        stratification=0.01,
        assay="counts",
    ),
    # The yeast crosses of Brem and of Smith and Kruglyak.
    "cross": Design(
        n=112,
        population="cross",
        signal=0.5,
        hidden_activity=0.5,
        factors=10,
        factor_share=0.65,
        factor_decay=1.2,
        technical=0.3,
        unmeasured=1.0,
        unmeasured_signal=0.4,
        measurement_error=0.2,
        spread=0.19,
        cis=0.065,
        eqtl_regulators=1.0,
        protein_variants=0.3,
        heritable=0.4,
        hotspots=0.5,
    ),
    # Bacillus subtilis under 104 conditions.
    "compendium": Design(
        n=265,
        population="none",
        signal=1.0,
        hidden_activity=0.5,
        factors=10,
        factor_share=0.8,
        factor_decay=1.4,
        technical=0.2,
        unmeasured=1.0,
        unmeasured_signal=0.3,
        measurement_error=0.75,
        spread=0.9,
        skew=2.0,
        repeats=2.5,
    ),
}


def design_of(preset: str, options: dict[str, Any]) -> Design:
    """The preset, with each option that has been given a value."""
    given = {name: value for name, value in options.items() if value is not None}
    return replace(PRESETS[preset], **given)
