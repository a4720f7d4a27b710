"""Where the genes lie, and the SNPs around them."""

import numpy as np

from harness.model import Positions
from harness.model.names import numbered, pick

from ..haplotypes import linked_genotypes

AUTOSOMES, SNPS_A_BLOCK = 22, 10
GENE_LENGTH, GENE_GAP, SNP_SPAN = 20_000, 5_000_000, 2_000_000
FREQUENCIES = 0.15, 0.5


def draw_genome(
    rng: np.random.Generator, genes: tuple[str, ...], typed: int, snps: int, n: int
) -> tuple[np.ndarray, Positions]:
    """Genotypes, `snps` rows for each of the first `typed` genes, and the loci of both."""
    chromosomes = rng.integers(1, AUTOSOMES + 1, len(genes))
    order = np.lexsort((rng.random(len(genes)), chromosomes))
    slots = np.argsort(order) - np.searchsorted(chromosomes[order], chromosomes)
    starts = SNP_SPAN + slots * (GENE_GAP + GENE_LENGTH)
    owners, within = np.divmod(np.arange(typed * snps), snps)
    places = starts[owners] + (2 * within + 1 - snps) * SNP_SPAN // (2 * snps)
    frequencies = rng.uniform(*FREQUENCIES, len(owners))
    listing = np.lexsort((starts, chromosomes))  # so that the order tells nothing of the genes
    positions = Positions(
        numbered("snp", len(owners)) + pick(genes, listing),
        np.concatenate([chromosomes[owners], chromosomes[listing]]).astype(str),
        np.concatenate([places, starts[listing]]),
        np.concatenate([places, starts[listing] + GENE_LENGTH]),
    )
    return linked_genotypes(rng, n, frequencies, within % SNPS_A_BLOCK == 0), positions
