"""The torsion groups in which schemes take logarithms, and the tables of curve/logarithm.c."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

from gmpy2 import legendre

from .curves import Fp2
from .emit import braces, define, header, words
from .limbs import limbs_of
from .primes import Prime, words_for
from .quaternion import matrix_bits

SEARCH_LIMIT = 256
DIGIT_WIDTHS = {2: 3, 3: 2}  # Digits are in base 8 or 9.
LARGEST_DIGIT = 4


@dataclass(frozen=True)
class Group:
    """The roots of unity in Fp2 of order dividing base^exponent."""

    prime: Prime
    base: int
    exponent: int

    @property
    def order(self) -> int:
        return int(self.base**self.exponent)

    @property
    def cofactor(self) -> int:
        return (self.prime.p + 1) // self.order

    @cached_property
    def root(self) -> Fp2:
        """A generator g. Where the order is even, g^(order/4) = i."""
        p = self.prime.p
        candidates = (Fp2(p, k, 1) ** ((p - 1) * self.cofactor) for k in count(1))
        if self.base == 2:
            return next(root for root in candidates if root ** (self.order // 4) == Fp2(p, 0, 1))
        return next(root for root in candidates if root ** (self.order // self.base) != 1)

    @cached_property
    def inverse_powers(self) -> list[Fp2]:
        powers = [self.root.conjugate()]
        while len(powers) < self.exponent:
            powers.append(powers[-1] ** self.base)
        return powers

    def logarithm(self, value: Fp2) -> int:
        result = 0
        for position, step in enumerate(self.inverse_powers):
            while value ** (self.order // self.base ** (position + 1)) != 1:
                value *= step
                result += self.base**position
        return result

    def digit_factors(self) -> list[str]:
        """For each place, what divides out each positive digit. Digits that the padding rules out get any value."""
        width = DIGIT_WIDTHS[self.base]
        padding = -self.exponent % width
        digits = range(1, LARGEST_DIGIT + 1)
        rows = [[self.inverse_powers[0] ** (digit // self.base**padding) for digit in digits]]
        rows += [[power**digit for digit in digits] for power in self.inverse_powers[width - padding :: width]]
        return [braces(factor.constant(self.prime) for factor in row) for row in rows]

    def leaves(self) -> list[str]:
        """The entries that look_up in curve/logarithm.c describes."""
        width = DIGIT_WIDTHS[self.base]
        radix, root = self.base**width, self.inverse_powers[-2 * width].conjugate()
        entries = []
        for k in range(radix**2 // 2 + 1):
            high, low = divmod(k + LARGEST_DIGIT, radix)
            low -= LARGEST_DIGIT
            stored = root**k * limbs_of(self.prime).r
            entries.append(int(stored.re << 9 | stored.im % 2 << 8 | high << 4 | (low < 0) << 3 | abs(low)) % 2**64)
        if len({entry >> 9 for entry in entries}) != len(entries):
            raise ValueError("two roots of unity share a fingerprint")
        return list(map(hex, entries))


def groups_of(prime: Prime) -> dict[str, Group]:
    if "signhd" not in prime.families:
        return {}
    return {"TWO": Group(prime, 2, matrix_bits(prime)), "THREE": Group(prime, 3, prime.e3)}


def outputs(prime: Prime) -> dict[str, str]:
    rest = prime.cofactor * 5**prime.e5
    squares = sum((legendre(k * k + 4, prime.p) == 1) << (k - 1) for k in range(1, 2 * SEARCH_LIMIT + 1))
    parameters: dict[str, object] = {
        "TORSION_REST": words(rest, words_for(rest.bit_length())),
        "TORSION_REST_BITS": rest.bit_length(),
        "THREE_TORSION_BITS": int(3**prime.e3).bit_length(),
        "SEARCH_LIMIT": SEARCH_LIMIT,
        "SEARCH_SQUARE_DENOMINATORS": words(squares, 2 * SEARCH_LIMIT // 64),
    }
    tables: dict[str, object] = {}
    for name, group in groups_of(prime).items():
        parameters[f"{name}_TORSION_EXPONENT"] = group.exponent
        tables[f"{name}_TORSION_ORDER"] = words(group.order, prime.words)
        tables[f"{name}_TORSION_LEAVES"] = braces(group.leaves())
        tables[f"{name}_TORSION_INVERSE_POWERS"] = braces(group.digit_factors())
    return {
        **header(prime, "torsion_params.h", "Torsion groups.", (define(*item) for item in parameters.items())),
        **header(prime, "torsion_tables.h", "Tables for logarithms.", (define(*item) for item in tables.items())),
    }
