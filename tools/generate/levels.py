"""NIST's security levels for Π-signHD: what each asks of a prime, and how wide it makes the hashes.

A prime's level follows from its shape, so nobody declares one. docs/signhd.md gives the reasoning.
"""

from dataclasses import dataclass

from gmpy2 import is_prime

from .emit import define, header
from .primes import Prime
from .quaternion import degree_bits, matrix_bits


@dataclass(frozen=True)
class Level:
    security_bits: int
    prime_bits: int  #: SQIsign 3.0's prime at this level is a small multiple of 2^prime_bits, less one

    @property
    def hash_bytes(self) -> int:
        """The size of the shorter of SHA-256 and SHA-512 whose collisions cost as much as the level."""
        return next(size for size in (32, 64) if 4 * size >= self.security_bits)


LEVELS = {1: Level(128, 324), 3: Level(192, 500), 5: Level(256, 664)}


def unmet_needs(prime: Prime) -> list[str]:
    """Why Π-signHD cannot run on this prime at all."""
    e, r = degree_bits(prime), matrix_bits(prime)
    needs = {
        "each half of the dimension-4 chain needs the 2^r-torsion": r <= prime.e2,
        "a Tate pairing within the 2^r-torsion must show a sign": 2 * r >= prime.e2 + 2,
        "the witness needs an order above 2^(e+2)": 3**prime.e3 << r > 1 << (e + 2),
        "a token's path needs a prime cofactor of at least 5": prime.cofactor >= 5 and is_prime(prime.cofactor),
    }
    return [need for need, holds in needs.items() if not holds]


def require_needs(prime: Prime) -> None:
    if unmet := unmet_needs(prime):
        raise ValueError(f"{prime.name} does not suit Π-signHD: {unmet[0]}")


def shortfalls(prime: Prime, level: Level) -> list[str]:
    """Why this prime does not reach the level."""
    needs = {
        "p is too small for the attacks on the endomorphism ring": prime.bits > level.prime_bits,
        "a forger can guess the challenge": 3**prime.e3 >= 1 << level.security_bits,
        "the response's degree is shorter than the level": degree_bits(prime) >= level.security_bits,
    }
    return unmet_needs(prime) + [need for need, holds in needs.items() if not holds]


def level_of(prime: Prime) -> int:
    """The highest level that the prime reaches, or 0 for one that serves only research."""
    return max((number for number, level in LEVELS.items() if not shortfalls(prime, level)), default=0)


def hash_bytes(prime: Prime) -> int:
    return LEVELS[max(level_of(prime), min(LEVELS))].hash_bytes


def outputs(prime: Prime) -> dict[str, str]:
    if "signhd" not in prime.families:
        return {}
    require_needs(prime)
    lines = [define("SECURITY_LEVEL", level_of(prime)), define("HASH_BYTES", hash_bytes(prime))]
    about = "NIST's level that the prime reaches, or 0, and the size of every digest, salt, seed and challenge."
    return header(prime, "security_params.h", about, lines)
