"""Constants of the quaternion layer: its sizes, and the action of O0 on the fixed bases of E0.

firmware/src/quaternion/endomorphism.h defines the bases, and docs/signhd-quaternion.md explains the sizes.
"""

from math import isqrt

from .emit import braces, define, header, words
from .primes import Prime, words_for

Matrix = tuple[tuple[int, int], tuple[int, int]]

SPARE_DEGREE_BITS = 15


def degree_bits(prime: Prime) -> int:
    """e: even, and far enough above sqrt(p) that a response lattice has about 2^25 good members below 2^e."""
    bits = isqrt(prime.p).bit_length() + SPARE_DEGREE_BITS
    return bits + bits % 2


def matrix_bits(prime: Prime) -> int:
    """r: the dimension-4 test needs two more bits of 2-power torsion than half of its length."""
    return degree_bits(prime) // 2 + 2


def key_prime_bits(prime: Prime) -> int:
    """The length of x^2 + y^2 < 4*D^2 in a key's gamma."""
    return int(4 * (2**prime.e2 * 3**prime.e3) ** 2).bit_length()


def token_prime_bits(prime: Prime) -> int:
    """The length of z^2 + t^2 < 4*(p + 1)^2/p in a token's gamma."""
    return (4 * (prime.p + 1) ** 2 // prime.p).bit_length()


def search_sizes(prime: Prime) -> dict[str, int]:
    """The lengths at which primes are sought, by the names that quaternion/prime_tests.c gives them."""
    return {"degree": degree_bits(prime), "token": token_prime_bits(prime), "key": key_prime_bits(prime)}


def bigint_words(prime: Prime) -> int:
    """Room for the widest value that the quaternion layer forms, with 20 bits for small factors and sums."""
    e, d3_bits = degree_bits(prime), int(3**prime.e3).bit_length()
    widest = max(
        2 * e + d3_bits,  # the modulus of the response's lattice
        4 * d3_bits,  # a product modulo D3^2
        (e + prime.bits + d3_bits) // 2 + prime.bits,  # a member of a token's ideal, times the conjugate of gamma
    )
    return max(words_for(widest + 20), 2 * words_for(token_prime_bits(prime)))  # the second squares x and y


def eigenvalue(prime: Prime, ell: int, modulus: int) -> int:
    """Lambda: the root of x^2 - x + (p + 1)/4 modulo a power of ell that ell divides.

    If omega = (i + j)/2 takes P to lambda*iP, then omega^2 = -(p + 1)/4 gives this equation.
    Newton's method lifts its root 0 mod ell.
    """
    root = 0
    while error := (root * root - root + (prime.p + 1) // 4) % modulus:
        root = (root - error * pow(2 * root - 1, -1, modulus)) % modulus
    assert root % ell == 0
    return root


def basis_actions(prime: Prime, ell: int) -> list[Matrix]:
    """The matrices of 1, i, omega = (i + j)/2 and i*omega on the basis (P, P + iP), where omega(P) = lambda*iP."""
    modulus = int(ell ** (prime.e2 if ell == 2 else prime.e3))
    value = eigenvalue(prime, ell, modulus)

    # The images of P and of P + iP as Gaussian multiples of P; the second uses omega*i = -1 - i*omega.
    images = []
    for first, second in ((1, 0), (1, 1)), ((0, value), (value - 1, value)):
        images += [(first, second), ((-first[1], first[0]), (-second[1], second[0]))]
    return [(((a - b) % modulus, (c - d) % modulus), (b % modulus, d % modulus)) for (a, b), (c, d) in images]


def divisor(value: int, count: int) -> str:
    """The initialiser that divisor_prepare would fill in."""
    shift = 64 * count - value.bit_length()
    reciprocal = (2**128 - 1) // (value << shift >> (64 * count - 64)) - 2**64
    return braces([count, words_for(value.bit_length()), shift, words(value << shift, count), hex(reciprocal)])


def described(constants: dict[str, tuple[object, str]]) -> list[str]:
    """A definition of each constant, under a comment that says what it is."""
    return [f"/* {meaning} */\n{define(name, value)}" for name, (value, meaning) in constants.items()]


def residue_words(prime: Prime) -> int:
    return words_for(int(max(2**prime.e2, 3**prime.e3)).bit_length())


def public_sizes(prime: Prime) -> list[str]:
    e = degree_bits(prime)
    sizes: dict[str, tuple[object, str]] = {
        "DEGREE_BITS": (e, "e: the degree of a response is below 2^e."),
        "RESPONSE_BITS": (matrix_bits(prime), "r: its matrix is sent mod 2^r."),
        "DEGREE_WORDS": (words_for(e + 1), "The words of 2^e."),
        "RESIDUE_WORDS": (residue_words(prime), "The words of D2 and of D3."),
        "BIGINT_WORDS": (bigint_words(prime), "The words of the widest value in the layer."),
        "KEY_PRIME_BITS": (key_prime_bits(prime), "The length of the prime in a key's gamma."),
        "TOKEN_PRIME_BITS": (token_prime_bits(prime), "The length of the prime in a token's gamma."),
    }
    return described(sizes)


def private_constants(prime: Prime) -> list[str]:
    p, d2, d3 = prime.p, 2**prime.e2, 3**prime.e3
    key_disc = 4 * (d2 * d3) ** 2 // p
    root_weight_bits = isqrt(p).bit_length() + 1
    multiple_shift = 64 * bigint_words(prime) - 4 - (d2 * d3).bit_length()

    def residue(value: int) -> str:
        return braces([words(value, residue_words(prime))])

    def matrix(rows: Matrix) -> str:
        return braces([braces(braces(map(residue, row)) for row in rows)])

    constants: dict[str, tuple[object, str]] = {
        "CHARACTERISTIC_BITS": (prime.bits, "The length of p."),
        "D2_EXPONENT": (prime.e2, "D2 = 2^this."),
        "D3_BITS": (d3.bit_length(), "The length of D3."),
        "KEY_PART_BITS": (isqrt(key_disc).bit_length(), "The length of z and of t in a key's gamma."),
        "ROOT_WEIGHT_BITS": (root_weight_bits, "One more than the length of sqrt(p)."),
        "ROOT_MANTISSA": (hex(isqrt(p << 128) >> root_weight_bits), "sqrt(p) = this*2^(ROOT_WEIGHT_BITS - 64)."),
        "RADIUS_PRODUCT": (
            f"UINT64_C({(4 << 2 * degree_bits(prime)) // p})",
            "2^(2e)/(p/4): the product of the radii of the ellipsoid q < 2^e, in any lattice.",
        ),
        "TORSION_ORDERS": (braces(map(residue, (d2, d3))), "D2 and D3, as residues."),
        "D3_DIVISOR": (divisor(d3, residue_words(prime)), "D3, prepared for division."),
        "BASIS_ACTIONS": (
            braces(braces(map(matrix, basis_actions(prime, ell))) for ell in (2, 3)),
            "The matrices of 1, i, (i + j)/2 and i*(i + j)/2 on the fixed bases, mod D2 and then mod D3.",
        ),
    }
    bigints = {
        "CHARACTERISTIC": (p, "p."),
        "COFACTOR": (prime.cofactor, "c = (p + 1)/D, for D = D2*D3."),
        "D3": (d3, "D3."),
        "D3_SQUARED": (d3 * d3, "D3^2."),
        "KEY_PATH_DEGREE": (d2 * d3, "D."),
        "TOKEN_PATH_DEGREE": (p + 1, "p + 1."),
        "PATH_DEGREE_MULTIPLE": (d2 * d3 << multiple_shift, "A multiple of D with BIGINT_BITS - 2 bits."),
        "KEY_DEGREE_TIMES_4": (4 * (d2 * d3) ** 2, "4*D^2."),
        "KEY_DISC": (key_disc, "floor(4*D^2/p), the largest z^2 + t^2 in a key's gamma."),
        "TOKEN_DEGREE_TIMES_4": (4 * (p + 1) ** 2, "4*(p + 1)^2."),
        "FROBENIUS_FACTOR": (
            (2 * eigenvalue(prime, 3, d3 * d3) - 1) % (d3 * d3),
            "2*lambda - 1 mod D3^2, for which j(P) = this*i(P).",
        ),
    }
    for name, (value, meaning) in bigints.items():
        constants[f"BIGINT_{name}"] = braces([words(value, bigint_words(prime))]), meaning
    return described(constants)


def outputs(prime: Prime) -> dict[str, str]:
    if "signhd" not in prime.families:
        return {}
    sizes = header(prime, "quaternion_params.h", "Sizes in the quaternion layer.", public_sizes(prime))
    constants = header(prime, "quaternion_constants.h", "Constants of the quaternion layer.", private_constants(prime))
    return sizes | constants
