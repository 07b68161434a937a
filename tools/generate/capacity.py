"""How large the buffers of integer/ must be. That layer is compiled once, so it serves the largest of all primes."""

from .emit import NOTICE, define
from .primes import PRIMES, words_for
from .quaternion import bigint_words, key_prime_bits


def most_candidate_bits() -> int:
    """The longest number that is tested for primality."""
    return max(key_prime_bits(prime) for prime in PRIMES if "signhd" in prime.families)


def shared_outputs() -> dict[str, str]:
    most_bigint_words = max(bigint_words(prime) for prime in PRIMES if "signhd" in prime.families)
    sizes = {
        "PRIME_MAX_BITS": most_candidate_bits(),
        "DIVISOR_MAX_WORDS": max(most_bigint_words, words_for(most_candidate_bits())),
        "INVERSE_MAX_BITS": max(64 * most_bigint_words, most_candidate_bits(), *(prime.bits for prime in PRIMES)),
    }
    about = f"/* The largest operands that any parameter set hands to this layer.\n   {NOTICE} */"
    lines = [about, "#pragma once", "", *(define(name, size) for name, size in sizes.items()), ""]
    return {"firmware/src/integer/capacity.h": "\n".join(lines)}
