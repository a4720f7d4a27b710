import numpy as np
import pytest

from harness import Dataset
from harness.model.alleles import matched

CALLS = np.tile([0.0, 0, 0, 1, 0, 2], 20)


def cohort(calls, *alleles):
    return Dataset(genotypes=np.column_stack([calls] * len(alleles)), alleles=[*map(list, alleles)])


@pytest.mark.parametrize(
    ("ours", "theirs", "beside", "expected"),
    [
        ("A0", "A0", "AG", CALLS),
        ("A0", "G0", "AG", 2 - CALLS),
        ("A0", "T0", "AG", None),  # the other allele of an A/T SNP, or the same on the other strand
        ("A0", "TC", "TC", CALLS),
        ("A0", "TA", "AG", 2 - CALLS),
        ("A0", "TA", "TC", None),
    ],
)
def test_a_file_that_names_one_allele(ours, theirs, beside, expected):
    first, second = cohort(CALLS, ours, "AG"), cohort(CALLS, theirs, beside)
    values, problems = matched(first, np.array([0]), second)
    if expected is None:
        assert problems == {"V1": "A/T on an unknown strand"}
    else:
        assert not problems and (values == expected).all()


def test_an_unnamed_allele_among_named_ones_is_judged_by_its_frequency():
    first, second = cohort(CALLS, "00", "AG"), cohort(2 - CALLS, "00", "GA")
    assert list(matched(first, np.arange(2), second)[1]) == ["V1"]


def test_a_common_snp_is_not_trusted_where_others_are_reversed():
    common = np.tile([0.0, 1, 1, 2, 1, 0], 20)
    first = Dataset(genotypes=np.column_stack([common, CALLS, CALLS]))
    assert not matched(first, np.arange(2), first.copy())[1]
    second = Dataset(genotypes=np.column_stack([common, CALLS, 2 - CALLS]))
    assert list(matched(first, np.arange(2), second)[1]) == ["V1"]
