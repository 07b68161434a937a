"""The small primes of integer/sieve.h, for the three searches of the quaternion layer."""

from math import prod

from gmpy2 import is_prime

from .emit import NOTICE, braces, define, header
from .primes import Prime
from .quaternion import search_sizes

DIGIT_BITS = 62  # SIEVE_DIGIT_BITS
BATCH = 4  # SIEVE_BATCH
MOST_PRIME = 16_000  # keeps the table near 30 KiB


def limit_for(bits: int, sieved_bits: int) -> int:
    """How far it pays to sieve candidates of `bits` bits, through a number of `sieved_bits` that decides for them.

    A prime l rejects one candidate in l. So it pays while it is below the ratio of a power's cost, which is cubic in
    the candidate's length, to its own, which is linear. The constant comes from the modelled cycles of both.
    """
    return min(bits**3 // (16 * sieved_bits), MOST_PRIME)


def pairs_below(limit: int) -> list[tuple[int, int]]:
    """The odd primes in order, in whole batches of pairs."""
    primes = list(filter(is_prime, range(3, limit, 2)))
    pairs = list(zip(primes[::2], primes[1::2], strict=False))
    return pairs[: len(pairs) // BATCH * BATCH]


def initialiser(pair: tuple[int, int]) -> str:
    product = prod(pair)
    assert product < 2**30
    weights = (hex(2 ** (DIGIT_BITS + shift) % product) for shift in (0, 32))
    inverses = (hex(pow(factor, -1, 2**32)) for factor in pair)
    multiples = (hex(2**32 // factor + 1) for factor in pair)
    return braces([braces(weights), hex(product), hex(pow(-product, -1, 2**32)), braces(inverses), braces(multiples)])


def shared_outputs() -> dict[str, str]:
    """One table serves every prime, so that an image with several sets holds it once."""
    rows = (f"{initialiser(pair)}," for pair in pairs_below(MOST_PRIME))
    about = f"/* The smallest odd primes, as initialisers of prime_pair.\n   {NOTICE} */"
    return {"firmware/src/integer/sieve_primes.inc": "\n".join([about, *rows, ""])}


def outputs(prime: Prime) -> dict[str, str]:
    if "signhd" not in prime.families:
        return {}
    # A key's search sieves z^2 + t^2 in place of its candidate. Each search uses a prefix of the shared table.
    limits = {name: limit_for(bits, bits // 2 if name == "key" else bits) for name, bits in search_sizes(prime).items()}
    lines = [define(f"{name.upper()}_SIEVE_SIZE", len(pairs_below(limit))) for name, limit in limits.items()]
    products = map(prod, pairs_below(limits["key"]))
    degree_times_4 = 4 * ((prime.p + 1) // prime.cofactor) ** 2
    offsets = (hex(-degree_times_4 * pow(prime.p, -1, product) % product) for product in products)
    lines += [define("KEY_SIEVE_OFFSETS", braces(offsets))]
    return header(prime, "sieve_table.h", "How many pairs each sieve takes, and the offsets of a key's.", lines)
