"""What the structure learners take from a data set."""

from harness.errors import Unsuitable
from harness.model import Dataset

from ..instrumental.instruments import strong_instruments


def with_strong_variants(data: Dataset, least_f: float) -> Dataset:
    """Where cis variants are listed, leave out all but the strong ones."""
    if data.instruments is None:
        return data
    try:
        kept = strong_instruments(data, least_f).names
    except Unsuitable:
        kept = ()
    return data.select(kept + data.phenotype_names)


def require_few_genes(method: str, data: Dataset, most: int) -> None:
    if (genes := len(data.phenotype_names)) > most:
        raise Unsuitable(
            f"The time that {method} takes grows with the cube of the number of genes, so it "
            f"stops at {most:,}; the data have {genes:,}. Raise most_genes to go on, or use boss."
        )
