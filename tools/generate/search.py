"""Lists the primes that suit Π-signHD at one of NIST's security levels, the cheapest first.

    python -m tools.generate.search 3

docs/signhd.md gives the reason for each condition. For levels 3 and 5, primes.py has the line that is marked: the
largest prime that costs within a hundredth of the cheapest.
"""

import argparse
from collections.abc import Iterator

from gmpy2 import is_bpsw_prp

from .levels import LEVELS, Level, shortfalls
from .limbs import limbs_of
from .primes import PRIMES, Prime
from .quaternion import degree_bits

MOST_EXTRA_BITS = 8
"""How far above the level's least size to look."""

MOST_COFACTOR = 63
"""A cofactor c divides the number of keys and commitments by c^2."""


LINES_SHOWN = 5


def candidates(level: Level) -> Iterator[Prime]:
    """Every prime c*2^e2*3^e3 - 1 in the range that meets the level, and whose size does not name another prime."""
    taken = {prime.bits for prime in PRIMES if "signhd" not in prime.families}
    sizes = set(range(level.prime_bits, level.prime_bits + MOST_EXTRA_BITS + 1)) - taken
    for cofactor in range(1, MOST_COFACTOR + 1):
        for e3 in range(1, level.prime_bits // 2):
            odd_bits = int(cofactor * 3**e3).bit_length()
            for bits in sizes:
                prime = Prime(("signhd",), e2=bits - odd_bits, e3=e3, cofactor=cofactor)
                if not shortfalls(prime, level) and is_bpsw_prp(prime.p):
                    yield prime


def cost(prime: Prime) -> int:
    """Limb products in one multiplication in Fp, times the bits of p, to which each chain's length is proportional."""
    limbs = limbs_of(prime)
    return limbs.count * (2 * limbs.count - limbs.zeros) * prime.bits


def choice(primes: list[Prime]) -> Prime:
    least = min(map(cost, primes))
    return max((prime for prime in primes if cost(prime) <= 1.01 * least), key=lambda prime: prime.p)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.generate.search", description=__doc__)
    parser.add_argument("level", type=int, choices=LEVELS)
    found = sorted(candidates(LEVELS[parser.parse_args().level]), key=lambda prime: (cost(prime), prime.e3))
    chosen = choice(found)
    print("| p + 1 | Bits of p | Bits of D3 | e | Limbs | Zero limbs | Cost | Chosen |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for prime in found[:LINES_SHOWN]:
        limbs = limbs_of(prime)
        print(
            f"| {prime.cofactor}·2^{prime.e2}·3^{prime.e3} | {prime.bits} | {int(3**prime.e3).bit_length()} "
            f"| {degree_bits(prime)} | {limbs.count} | {limbs.zeros} | {cost(prime) / cost(found[0]):.3f} "
            f"| {'yes' if prime == chosen else ''} |"
        )


if __name__ == "__main__":
    main()
