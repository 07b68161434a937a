"""Prime searches, and the verifier's test of a degree."""

import ctypes
import itertools
import math
import random
import re

import gmpy2
import pytest
import quaternion_model as model
from quaternion_binding import ROOT, blank, call, pack, value_of

from tools.generate.quaternion import search_sizes
from tools.generate.sieve import MOST_PRIME, pairs_below

SOURCE = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_uint, ctypes.c_void_p)


def search(test, bits, candidates):
    """The prime that prime_search picks, with its root checked."""
    count, slots, remaining = (bits + 63) // 64, {}, iter(candidates)

    def draw(out, slot, _context):
        slots[slot] = next(remaining, 0)
        ctypes.memmove(out, pack([slots[slot]], count), 8 * count)
        return slots[slot] != 0

    root = blank(count)
    slot = call("prime_search", root, test, SOURCE(draw), None, returns=ctypes.c_int)
    if slot >= 0:
        assert value_of(root, count) == pow(2, -(slots[slot] - 1) // 4, slots[slot])
    return slots.get(slot)


def first_prime(start, step):
    while not gmpy2.is_prime(start):
        start += step
    return start


@pytest.fixture(params=["degree", "token", "key"])
def size(layer, request):
    return layer.symbol(f"{request.param}_prime_test"), search_sizes(layer.prime)[request.param]


def test_search_returns_the_first_prime(size):
    generator = random.Random(1)
    for shorter in (0, 0, 1, 15, 100):
        candidates = [generator.getrandbits(size[1] - shorter) & ~7 | 5 for _ in range(3000)]
        candidates = [n for n in candidates if gmpy2.gcd(n, gmpy2.primorial(1000)) == 1]
        assert search(*size, candidates) == next(n for n in candidates if gmpy2.is_prime(n))


def test_search_takes_primes_with_extreme_limbs(size):
    for prime in (first_prime(2 ** size[1] - 3, -8), first_prime(2 ** (size[1] - 1) + 5, 8)):
        assert search(*size, [prime, prime]) == prime


def test_the_smallest_root_comes_out_reduced(size):
    """The root r of a prime r^2 + 1 is so small that the division by a power of 2 alone can leave r + n."""
    generator = random.Random(4)
    roots = (generator.getrandbits(size[1] // 2) & ~3 | 2 for _ in itertools.count())
    for prime in itertools.islice(filter(gmpy2.is_prime, (root**2 + 1 for root in roots)), 12):
        assert search(*size, [prime, prime]) == prime


def test_search_ends_with_its_source(size):
    composite = first_prime(2**60 + 5, 8) * first_prime(2 ** (size[1] - 62) + 1, 8)
    assert search(*size, [composite] * 5) is None


@pytest.mark.parametrize("name", ["degree", "token", "key"])
def test_a_sieve_rejects_just_the_multiples_of_its_primes(layer, name):
    table = (ROOT / "firmware/generated" / layer.prime.name / "sieve_table.h").read_text()
    pairs = pairs_below(MOST_PRIME)[: int(re.search(rf"{name.upper()}_SIEVE_SIZE (\d+)", table)[1])]
    primes, generator = [factor for pair in pairs for factor in pair], random.Random(3)
    product = math.prod(primes)
    constant, factor = (4 * math.prod(layer.orders) ** 2, -layer.p) if name == "key" else (0, 1)
    bits = search_sizes(layer.prime)[name] if name != "key" else (constant // layer.p).bit_length()

    def common_factor(value):
        return gmpy2.gcd(constant + factor * value, product)

    values = [*range(60), *range(2**bits - 200, 2**bits), *(generator.getrandbits(bits) for _ in range(100))]
    for small in primes:  # For each prime, a value that no other rejects.
        start = -constant * pow(factor, -1, small) % small + small * generator.getrandbits(bits - 15)
        values.append(next(value for value in itertools.count(start, small) if common_factor(value) == small))
    for value in values:
        passes = layer(f"passes_{name}_sieve", pack([value], (bits + 64) // 64), returns=ctypes.c_bool)
        assert passes == (common_factor(value) == 1)


def split(layer, q):
    a1, a2 = blank(), blank()
    if layer("degree_split_var", a1, a2, pack([q], layer.degree_words), returns=ctypes.c_bool):
        return value_of(a1, layer.degree_words), value_of(a2, layer.degree_words)
    return None


def test_degrees_split_exactly_when_their_complement_is_a_prime_5_mod_8(layer):
    top, generator = 2**layer.e, random.Random(2)
    complements = [*range(-40, 700), *range(top - 600, top + 1), *(generator.randrange(5, top, 8) for _ in range(600))]
    wrap = 2 ** (64 * layer.degree_words)
    complements += [first_prime(2**64 + 5, 8), first_prime(top + 5, 8), first_prime(5 - top + wrap, 8) - wrap]
    for n in complements:
        good = 0 < n <= top and n % 8 == 5 and gmpy2.is_prime(n)
        assert split(layer, top - n) == (model.two_squares(n) if good else None), n


def test_strong_pseudoprimes_to_base_2_are_refused(layer):
    """The signer's test passes these products p(4p - 3), so the verifier's must not rest on it."""
    found, p = [], 2 ** (layer.e // 2 - 4) + 5
    while len(found) < 4:
        p, n = p + 8, (p + 8) * (4 * (p + 8) - 3)
        if gmpy2.is_prime(p) and pow(2, (n - 1) // 2, n) == n - 1:
            found.append(n)
    for n in found:
        assert search(layer.symbol("degree_prime_test"), layer.e, [n, n]) == n
        assert split(layer, 2**layer.e - n) is None
    for n in (29341, 49141, 80581):
        assert split(layer, 2**layer.e - n) is None


def test_allowed_degrees(layer):
    for edge in (3, 2 ** (layer.e - 4), 2 ** (layer.e - 1), 2**layer.e, 2 ** (64 * layer.degree_words - 1)):
        for q in range(edge - 3, edge + 4):
            allowed = layer("degree_is_allowed_var", pack([q], layer.degree_words), returns=ctypes.c_bool)
            assert allowed == (2 ** (layer.e - 4) < q < 2**layer.e and q % 3 != 0)
