"""The primes, one line each, and the families of schemes that use them."""

from dataclasses import dataclass


def words_for(bits: int) -> int:
    return -(-bits // 64)


@dataclass(frozen=True)
class Prime:
    """p = cofactor * 2^e2 * 3^e3 * 5^e5 - 1."""

    families: tuple[str, ...]
    e2: int
    e3: int
    e5: int = 0
    cofactor: int = 1

    @property
    def p(self) -> int:
        return (self.cofactor << self.e2) * int(3**self.e3) * int(5**self.e5) - 1

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def words(self) -> int:
        return words_for(self.bits)

    @property
    def name(self) -> str:
        return f"p{self.bits}"


PRIMES = (
    Prime(("signhd",), e2=126, e3=78, cofactor=13),
    Prime(("signhd",), e2=164, e3=102, cofactor=7),
    Prime(("signhd",), e2=271, e3=146, cofactor=19),
    Prime(("signhd",), e2=343, e3=202, cofactor=11),
    Prime(("sidh",), e2=250, e3=159),
    Prime(("sidh", "yoo"), e2=372, e3=239),
    Prime(("sius",), e2=250, e3=163, e5=110),
    Prime(("sidh",), e2=486, e3=301),
    Prime(("sidh",), e2=501, e3=316, cofactor=41),
    Prime(("sius",), e2=330, e3=210, e5=151),
)
