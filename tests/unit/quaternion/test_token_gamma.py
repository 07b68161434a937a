"""A token's gamma: the C code against a model, and that model's distribution at primes small enough to count."""

from collections import Counter
from math import isqrt

import gmpy2
import pytest
import quaternion_model as model
from quaternion_binding import blank, stream, stream_bytes

BATCH = 16


def candidate(p, r):
    """(|x|, |y|, z^2 + t^2) for the element 2(r - i)/(r + i) of Fp2, or None outside the disc."""
    scale = 2 * pow(r * r + 1, -1, p)
    x, y = (
        abs(next(lift for lift in range(part % p - 2 * p, 2 * p, p) if lift % 4 == wanted))
        for part, wanted in (((r * r - 1) * scale, 2), (-2 * r * scale, 1))
    )
    rest = 4 * (p + 1) ** 2 - x * x - y * y
    return (x, y, rest // p) if rest > 0 else None


def candidates(p, data):
    size = (p.bit_length() + 7) // 8
    draws = (int.from_bytes(data[at : at + size], "little") % 2 ** p.bit_length() for at in range(0, len(data), size))
    for batch in zip(*[(r for r in draws if r < p)] * BATCH, strict=False):
        yield from filter(None, (candidate(p, r) for r in reversed(batch)))


def test_the_first_prime_candidate_becomes_gamma(layer):
    signs = set()
    for seed in map(str, range(10)):
        out = blank()
        layer("gamma_for_token", out, stream(seed))
        x, y, z, t = gamma = layer.read_bigints(out, 4)
        data = stream_bytes("isosign token gamma", 2**18, stream_bytes(seed, layer.hash_bytes))
        expected = next(found for found in candidates(layer.p, data[1:]) if gmpy2.is_prime(found[2]))
        assert (x, y, z * z + t * t, t < 0) == (*expected, data[0] % 2 == 1)
        assert model.is_integral(gamma)
        assert model.degree(layer.p, gamma) == (layer.p + 1) ** 2
        signs.add(z * t > 0)
    assert signs == {False, True}


@pytest.mark.parametrize(("cofactor", "d"), [(5, 2**3 * 3**2), (7, 2**3 * 3**2), (11, 2**4 * 3**3)])
def test_every_solution_is_drawn_equally_often(cofactor, d):
    """The solutions are found from the other side, as a key's are: each z and t, and then each x."""
    p = cofactor * d - 1
    assert gmpy2.is_prime(p)
    solutions = set()
    for s in filter(gmpy2.is_prime, range(5, 4 * (p + 1) ** 2 // p + 1, 8)):
        rest = 4 * (p + 1) ** 2 - p * s
        solutions |= {
            (x, y, s) for x in range(2, isqrt(rest) + 1, 4) if (y := isqrt(rest - x * x)) ** 2 == rest - x * x
        }
    drawn = Counter(found for r in range(p) if (found := candidate(p, r)) and gmpy2.is_prime(found[2]))

    # Only the element 2, which no r gives, can be missing: it would add to x = 2, y = p.
    assert set(drawn) == solutions
    assert {count for (x, y, _), count in drawn.items() if (x, y) != (2, p)} == {2}


def test_tokens_have_more_gammas_than_keys():
    cofactor, d = 7, 2**8 * 3**3
    p = cofactor * d - 1
    assert gmpy2.is_prime(p)
    for_tokens = {found for r in range(p) if (found := candidate(p, r)) and gmpy2.is_prime(found[2])}
    side = isqrt(4 * d * d // p) + 1
    rests = (4 * d * d - p * (z * z + t * t) for z in range(1, side, 2) for t in range(2, side, 4))
    assert len(for_tokens) > cofactor**2 * sum(rest > 0 and gmpy2.is_prime(rest) for rest in rests) > 0
