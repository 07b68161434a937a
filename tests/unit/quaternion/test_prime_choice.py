"""The search for a parameter set's prime offers only what the code generator can build."""

import pytest

from tools.generate import cofactor, search
from tools.generate.levels import LEVELS, level_of
from tools.generate.primes import PRIMES, Prime


@pytest.mark.parametrize("level", [3, 5])
def test_the_search_chooses_the_prime_in_use_from_primes_with_a_usable_cofactor(level):
    found = list(search.candidates(LEVELS[level]))
    assert [search.choice(found)] == [each for each in PRIMES if "signhd" in each.families and level_of(each) == level]
    assert {each.cofactor for each in found} <= {5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61}


def test_the_generator_refuses_a_composite_cofactor():
    with pytest.raises(ValueError, match="prime cofactor"):
        cofactor.outputs(Prime(("signhd",), e2=326, e3=210, cofactor=55))
