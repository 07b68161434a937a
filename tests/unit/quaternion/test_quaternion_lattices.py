"""Reduction and sampling, on ordinary lattices and on skewed ones that are made to order."""

import ctypes
import random
from collections import Counter
from math import isqrt, prod

import gmpy2
import quaternion_model as model
from gmpy2 import mpq
from quaternion_binding import TRUE, blank, stream, unpack, value_of

SWEEPS, PRIME_COMPLEMENT, ITS_CONJUGATE = 9, 1, 1


def prime_3_mod_4(generator, bits):
    prime = generator.getrandbits(bits - 1) + 2 ** (bits - 1)
    while (prime := gmpy2.next_prime(prime)) % 4 != 3:
        pass
    return prime


def member_with_factors(layer, generator, factors):
    """x + yi + zj + tk whose degree is those primes times one more, about as long as p, and that last prime."""
    product = prod(factors)
    bits = product.bit_length()
    while True:
        y, z, t = (generator.getrandbits(size) for size in ((bits + layer.prime.bits) // 2, bits // 2, bits // 2))
        rest = y * y + layer.p * (z * z + t * t)
        x = sum(pow(-rest, (q + 1) // 4, q) * (product // q) * pow(product // q, -1, q) for q in factors) % product
        if (x * x + rest) % product == 0 and gmpy2.is_prime((x * x + rest) // product):
            return (x, y, z, t), (x * x + rest) // product


def slope_of(x, y, z, t, norm):
    inverse = pow(z * z + t * t, -1, norm)
    return (x * z + y * t) * inverse % norm, (y * z - x * t) * inverse % norm


def ideal_with_member(layer, generator, bits):
    """The slope and norm of an ideal of prime norm, with a member whose reduced norm has about that many bits."""
    member, norm = member_with_factors(layer, generator, [prime_3_mod_4(generator, bits)])
    return slope_of(*member, norm), norm


def lattice_of(layer, slope, norm):
    lattice = blank()
    layer("lattice_start", lattice, layer.bigints(0, 1), layer.modulus(2))
    layer("lattice_intersect", lattice, 0, layer.bigints(*slope), layer.modulus(norm))
    return lattice


def ellipsoid_of(layer, lattice, sweeps=SWEEPS):
    ellipsoid = blank()
    sound = layer("ellipsoid_make", ellipsoid, lattice, sweeps, returns=ctypes.c_uint64)
    assert sound in (0, TRUE)
    return ellipsoid if sound else None


def read_ellipsoid(layer, ellipsoid):
    """Its basis, mu and half_width."""
    basis = [layer.read_bigints(ellipsoid, 4, 4 * i * layer.big_words) for i in range(4)]
    rest = [mpq(x, 2**32) for x in unpack(ellipsoid, 1, 24 + 11 * (layer.degree_words + 1), 16 * layer.big_words, True)]
    return basis, {(i, j): rest[4 + 4 * i + j] for i in range(4) for j in range(i)}, rest[-4:]


def ordinary_ideal(layer, generator):
    return ideal_with_member(layer, generator, layer.e + 10)


def assert_reduced_and_covered(layer, norm, basis, mu, half_width):
    heights, exact_mu = model.orthogonalise(layer.p, basis)
    assert all(abs(value) < 0.501 for value in exact_mu.values())
    assert all(heights[i + 1] > (0.99 - exact_mu[i + 1, i] ** 2) * heights[i] for i in range(3))
    extent = [0] * 4
    for i in reversed(range(4)):
        radius = gmpy2.sqrt(2**layer.e * norm / heights[i])
        error = sum(abs(mu[j, i] - exact_mu[j, i]) * extent[j] for j in range(i + 1, 4))
        assert radius + error < half_width[i] < 1.01 * radius + 1
        assert error < 0.25 + radius / 1024
        extent[i] = radius + sum(extent[i + 1 :])


def member_sizes(layer):
    """Bits of a shortest member's q, from an ordinary lattice's down to the fewest that the signer accepts."""
    return [isqrt(layer.p).bit_length() - skew for skew in (-40, -30, -20, 0, 4, 8, 12)] + [layer.e - 31]


def test_the_basis_is_reduced_and_the_windows_cover_the_ellipsoid(layer):
    for bits in member_sizes(layer):
        slope, norm = ideal_with_member(layer, random.Random(bits), bits)
        ellipsoid = read_ellipsoid(layer, ellipsoid_of(layer, lattice_of(layer, slope, norm)))
        assert model.same_lattice(ellipsoid[0], model.slope_ideal(layer.p, slope, norm))
        assert_reduced_and_covered(layer, norm, *ellipsoid)


def test_the_same_holds_where_an_ideal_meets_a_conjugate_as_for_a_response(layer):
    """An ideal's short members come in pairs, a and i*a. Here one is short alone."""
    for bits in member_sizes(layer):
        generator = random.Random(bits)
        q, other_norm = prime_3_mod_4(generator, bits), prime_3_mod_4(generator, 80)
        (x, y, z, t), norm = member_with_factors(layer, generator, [q, other_norm])
        lattice = lattice_of(layer, slope_of(x, y, z, t, norm), norm)
        conjugate_slope = layer.bigints(*slope_of(x, -y, -z, -t, other_norm))
        layer("lattice_intersect", lattice, ITS_CONJUGATE, conjugate_slope, layer.modulus(other_norm))
        ellipsoid = read_ellipsoid(layer, ellipsoid_of(layer, lattice))
        assert model.degree(layer.p, ellipsoid[0][0]) <= 2 * q * norm * other_norm
        assert_reduced_and_covered(layer, norm * other_norm, *ellipsoid)


def test_a_lattice_is_refused_if_too_skewed_or_not_reduced(layer):
    generator = random.Random(6)
    for bits in (layer.e - 34, layer.e - 60, 50):
        assert ellipsoid_of(layer, lattice_of(layer, *ideal_with_member(layer, generator, bits))) is None
    for sweeps in range(3):
        assert ellipsoid_of(layer, lattice_of(layer, *ordinary_ideal(layer, generator)), sweeps) is None


def sample(layer, ellipsoid, source, budget=2**13):
    member, q = blank(), blank()
    if layer("ellipsoid_sample", member, q, ellipsoid, PRIME_COMPLEMENT, budget, source, returns=ctypes.c_bool):
        return layer.read_bigints(member, 4), value_of(q, layer.degree_words)
    return None


def test_sampling_stops_at_its_budget(layer):
    ellipsoid = ellipsoid_of(layer, lattice_of(layer, *ordinary_ideal(layer, random.Random(7))))
    assert sample(layer, ellipsoid, stream("budget"), 1) is None


def assert_even(observations, classes):
    """Pearson's statistic stays within five standard deviations."""
    counts, expected = Counter(observations), len(observations) / classes
    assert len(counts) == classes
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < classes + 5 * (2 * classes) ** 0.5


def test_samples_are_primitive_and_spread_evenly(layer):
    slope, norm = ordinary_ideal(layer, random.Random(8))
    ellipsoid, source = ellipsoid_of(layer, lattice_of(layer, slope, norm)), stream("spread")
    basis = read_ellipsoid(layer, ellipsoid)[0]
    members, degrees = zip(*(sample(layer, ellipsoid, source) for _ in range(2000)), strict=True)
    assert [model.degree(layer.p, member) / norm for member in members] == list(degrees)
    points = model.solve(layer.orders[1], basis, members)
    assert all(gmpy2.gcd(*point) == 1 for point in points)

    # The volume below q grows as q^2, and the form is a determinant mod 3 and mod 4.
    assert_even([(256 * q * q - 4**layer.e) * 32 // (255 * 4**layer.e) for q in degrees], 32)
    assert_even([tuple(x % 3 for x in point) for point in points], 24)
    assert_even([tuple(x % 4 for x in point) for point in points], 48)
    for weight, start in ((1, 0), (layer.p, 2)):
        shares = [weight * (m[start] ** 2 + m[start + 1] ** 2) / (4 * model.degree(layer.p, m)) for m in members]
        assert_even([int(16 * share) for share in shares], 16)
    assert_even([tuple(x < 0 for x in member) for member in members], 16)
