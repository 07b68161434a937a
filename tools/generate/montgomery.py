"""AArch64 assembly for integer/montgomery.h's squaring, at the sizes where the quaternion layer seeks primes."""

from abc import ABC, abstractmethod
from functools import partial
from itertools import accumulate

from .assembly import aarch64
from .assembly.program import Address, Bank, Form, Op, Program, Unit, Value
from .assembly.routine import Routine, comment, listing
from .capacity import most_candidate_bits
from .emit import NOTICE, define, header
from .primes import Prime
from .quaternion import search_sizes

HALVES = ("low", "high")
WINDOW = 3  # PRIME_WINDOW

SCALAR_BLOCK = 10  # columns that the third lane sums at once
THREE_LANE_MOST_LIMBS = 40  # a longer routine would not fit in the A53's instruction cache

FORMS = aarch64.FORMS | {
    "unsigned_long_low": Form("umull v{0}.2d, v{1}.2s, v{2}.2s", Unit.VECTOR_MULTIPLY),
    "unsigned_long_high": Form("umull2 v{0}.2d, v{1}.4s, v{2}.4s", Unit.VECTOR_MULTIPLY),
    "unsigned_add_low": Form("umlal v{0}.2d, v{1}.2s, v{2}.2s", Unit.VECTOR_MULTIPLY, accumulates=True),
    "unsigned_add_high": Form("umlal2 v{0}.2d, v{1}.4s, v{2}.4s", Unit.VECTOR_MULTIPLY, accumulates=True),
    "unsigned_carry": Form("usra v{0}.2d, v{1}.2d, #{immediate}", Unit.VECTOR_CARRY, accumulates=True),
    "unsigned_carry_out": Form("ushr v{0}.2d, v{1}.2d, #{immediate}"),
    "scalar_low": Form("mul w{0}, w{1}, w{2}", Unit.MULTIPLY),
    "scalar_long": Form("umull x{0}, w{1}, w{2}", Unit.MULTIPLY),
    "scalar_long_add": Form("umaddl x{0}, w{1}, w{2}, x{0}", Unit.MULTIPLY, accumulates=True),
    "scalar_carry": Form("add x{0}, x{0}, x{1}, lsr #{immediate}", Unit.ALU, accumulates=True),
    "scalar_carry_out": Form("lsr x{0}, x{1}, #{immediate}", Unit.ALU),
    "scalar_mask": Form("and w{0}, w{1}, #{immediate}", Unit.ALU),
}


def limbs_for(bits: int, width: int) -> int:
    return (bits + 12 + width - 1) // width


def limb_bits(bits: int) -> int:
    """MONTGOMERY_LIMB_BITS: the widest limb for which a column, of two products a limb, fits in 64 bits."""
    return next(width for width in (29, 28) if 2 * limbs_for(bits, width) < 1 << (64 - 2 * width))


def limb_count(bits: int) -> int:
    """MONTGOMERY_LIMBS."""
    return limbs_for(bits, limb_bits(bits))


# The layout of montgomery_lanes. Its vector lanes and its third lane both begin with these arrays and then the inverse.
ARRAYS = ("value", "multiple", "modulus")
MAX_LIMBS = (limb_count(most_candidate_bits()) + 1) // 2 * 2
LIMB_PAIR_BYTES = 8
THIRD_LANE_OFFSET = (5 * MAX_LIMBS + 1) * LIMB_PAIR_BYTES


class Squaring(ABC):
    """One squaring, a block of columns at a time, with the names of integer/montgomery.h."""

    def __init__(self, program: Program, bits: int, multiple: list[Value], modulus: list[Value]) -> None:
        self.program, self.limbs, self.limb_bits = program, limb_count(bits), limb_bits(bits)
        self.multiple, self.modulus = multiple, modulus
        self.sums: dict[int, Value] = {}
        self.quotient: list[Value] = []

    @abstractmethod
    def accumulate(self, column: int, factor: Value, number: list[Value], index: int) -> None:
        """Adds the factor times one limb of the number to a column."""

    @abstractmethod
    def square_terms(self, columns: range) -> None: ...

    @abstractmethod
    def carry_into(self, column: int) -> None: ...

    @abstractmethod
    def quotient_limb(self, column: int) -> Value: ...

    @abstractmethod
    def result_limb(self, column: int) -> None: ...

    def reduction_terms(self, i: int, columns: range) -> None:
        number, lowest = (self.modulus, i) if i == self.limbs - 1 else (self.multiple, i + 1)
        for column in columns:
            if 0 <= column - lowest < self.limbs:
                self.accumulate(column, self.quotient[i], number, column - lowest)

    def start_block(self, columns: range) -> None:
        self.square_terms(columns)
        for i in range(len(self.quotient)):
            self.reduction_terms(i, columns)

    def run(self, block: int) -> None:
        for first in range(0, 2 * self.limbs, block):
            columns = range(first, min(first + block, 2 * self.limbs))
            self.start_block(columns)
            for column in columns:
                if column:
                    self.carry_into(column)
                if column < self.limbs:
                    self.quotient.append(self.quotient_limb(column))
                    self.reduction_terms(column, columns)
                else:
                    self.result_limb(column)


def vector_address(array: int, limb: int = 0) -> Address:
    return Address("lanes", LIMB_PAIR_BYTES * (array * MAX_LIMBS + limb))


class VectorSquaring(Squaring):
    """The first two lanes. A register holds two neighbouring limbs of both, and a product takes the same half of both
    its operands. A term with i != j is counted twice, so it takes limb i from `doubled` or, where i and j lie in
    different halves, from `swapped`. A limb of the quotient fills both halves."""

    def __init__(self, program: Program, bits: int, operands: list[list[Value]], *, stores: bool) -> None:
        self.value, multiple, modulus, (self.inverse, *_) = operands
        super().__init__(program, bits, multiple, modulus)
        self.stores = stores
        self.doubled = [program.lazy("add", pair, pair) for pair in self.value]
        self.swapped = [program.lazy("straddle", pair, pair) for pair in self.doubled]
        self.result: list[Value] = []

    def accumulate(self, column: int, factor: Value, number: list[Value], index: int) -> None:
        name = f"unsigned_{'add' if column in self.sums else 'long'}_{HALVES[index % 2]}"
        self.program.into(self.sums.setdefault(column, Value(Bank.VECTOR)), name, factor, number[index // 2])

    def square_terms(self, columns: range) -> None:
        for i in range(self.limbs):
            for j in (column - i for column in columns if i <= column - i < self.limbs):
                factors = self.value if i == j else self.swapped if (i + j) % 2 else self.doubled
                self.accumulate(i + j, factors[i // 2], self.value, j)

    def carry_into(self, column: int) -> None:
        name = "unsigned_carry" if column in self.sums else "unsigned_carry_out"
        total = self.sums.setdefault(column, Value(Bank.VECTOR))
        self.program.into(total, name, self.sums[column - 1], immediate=self.limb_bits)

    def masked(self, limbs: Value) -> Value:
        return self.program.into(limbs, "clear_top", immediate=0xFF ^ 0xFF >> (32 - self.limb_bits))

    def quotient_limb(self, column: int) -> Value:
        limb = self.program.new("narrow", self.sums[column], self.sums[column])
        if column == self.limbs - 1:
            limb = self.program.new("multiply", limb, self.program.new("repeat_low", self.inverse))
        return self.masked(limb)

    def result_limb(self, column: int) -> None:
        index = column - self.limbs
        if index % 2 or index == self.limbs - 1:
            sums = (self.sums[k] for k in range(column - index % 2, column + 1))
            self.result.append(self.masked(self.program.new("narrow" if index % 2 else "narrow_alone", *sums)))
            if self.stores:
                self.program.store(vector_address(0, index - index % 2), self.result[-1])


class ScalarSquaring(Squaring):
    """The third lane. One instruction moves two neighbouring limbs, so it loads and stores them in pairs."""

    def __init__(self, program: Program, bits: int) -> None:
        array_bytes = MAX_LIMBS * Bank.LIMB.value
        for k, name in enumerate(ARRAYS):
            program.memory.views[name] = Address("lanes", THIRD_LANE_OFFSET + k * array_bytes)
        offsets = range(0, limb_count(bits) * Bank.LIMB.value, Bank.LIMB.value)
        self.value, multiple, modulus = ([Value(Bank.LIMB, Address(name, at)) for at in offsets] for name in ARRAYS)
        super().__init__(program, bits, multiple, modulus)
        self.inverse = Value(Bank.LIMB, Address(ARRAYS[-1], array_bytes))
        self.saved_quotient = [Value(Bank.LIMB, program.memory.slot(Bank.LIMB)) for _ in offsets]
        self.result: list[Value] = []
        arrays = (self.value, multiple, modulus, self.saved_quotient)
        self.pair_of = {limb: array[i - i % 2 :][:2] for array in arrays for i, limb in enumerate(array)}

    def load(self, limb: Value) -> Value:
        self.program.load(*self.pair_of.get(limb, []))
        return limb

    def store_newest(self, limbs: list[Value], places: list[Value]) -> None:
        if len(limbs) % 2 == 0 or len(limbs) == self.limbs:
            first = (len(limbs) - 1) // 2 * 2
            home = places[first].home
            assert home
            self.program.store(home, *limbs[first:])

    def accumulate(self, column: int, factor: Value, number: list[Value], index: int) -> None:
        name = "scalar_long_add" if column in self.sums else "scalar_long"
        operands = self.load(factor), self.load(number[index])
        self.program.into(self.sums.setdefault(column, Value(Bank.COLUMN)), name, *operands)

    def square_terms(self, columns: range) -> None:
        """It doubles each column once, since there are no registers for doubled limbs."""
        for i in range(self.limbs):
            for j in (column - i for column in columns if i < column - i < self.limbs):
                self.accumulate(i + j, self.value[i], self.value, j)
        for column in columns:
            if column in self.sums:
                self.program.into(self.sums[column], "scalar_double")
            if column % 2 == 0:
                self.accumulate(column, self.value[column // 2], self.value, column // 2)

    def start_block(self, columns: range) -> None:
        """The earlier blocks' limbs of the quotient come from the stack. Blocks are even, so all of them are there."""
        self.quotient = self.saved_quotient[: len(self.quotient)]
        super().start_block(columns)

    def carry_into(self, column: int) -> None:
        name = "scalar_carry" if column in self.sums else "scalar_carry_out"
        total = self.sums.setdefault(column, Value(Bank.COLUMN))
        self.program.into(total, name, self.sums[column - 1], immediate=self.limb_bits)

    def masked(self, value: Value) -> Value:
        return self.program.new("scalar_mask", value, bank=Bank.LIMB, immediate=2**self.limb_bits - 1)

    def quotient_limb(self, column: int) -> Value:
        value = self.sums[column]
        if column == self.limbs - 1:
            value = self.program.new("scalar_low", value, self.inverse, bank=Bank.LIMB)
        limb = self.masked(value)
        self.store_newest([*self.quotient, limb], self.saved_quotient)
        return limb

    def result_limb(self, column: int) -> None:
        self.result.append(self.masked(self.sums[column]))
        self.store_newest(self.result, self.value)


def vector_block(limbs: int, lanes: int) -> int:
    """How many columns the vector lanes sum at once. A narrow block starts the carries sooner, and a wide one spares
    loads: where the operands do not fit in the registers, and where a third lane leaves no time for them."""
    return 8 if lanes == 3 else 2 if limbs <= 12 else 4


def spread_evenly(*programs: Program) -> list[Op]:
    """Merges programs so that each has done the same share of its computations at every point."""
    timed: list[tuple[float, Op]] = []
    for program in programs:
        done = list(accumulate(int(op.form is not None) for op in program.ops))
        timed += [(count / done[-1], op) for count, op in zip(done, program.ops, strict=True)]
    return [op for _, op in sorted(timed, key=lambda pair: pair[0])]


def square(program: Program, bits: int, times: int, lanes: int) -> None:
    """Between several squarings the value stays in registers."""
    program.forms = FORMS
    operands = [
        [Value(Bank.VECTOR, vector_address(array, i)) for i in range(0, limb_count(bits), 2)]
        for array in range(len(ARRAYS) + 1)
    ]
    for done in range(1, times + 1):
        squaring = VectorSquaring(program, bits, operands, stores=done == times)
        squaring.run(vector_block(limb_count(bits), lanes))
        operands[0] = squaring.result
    if lanes == 3:
        third = Program(FORMS, program.memory)
        ScalarSquaring(third, bits).run(SCALAR_BLOCK)
        program.ops = spread_evenly(program, third)


def lanes_of(name: str, bits: int) -> int:
    """Only a key's search may have a third lane: its result does not depend on how many candidates it draws at once."""
    return 3 if name == "key" and limb_count(bits) <= THREE_LANE_MOST_LIMBS else 2


def routine(name: str, bits: int, times: int, lanes: int) -> Routine:
    limbs = limb_count(bits)
    repeats = f", {times} times over," if times > 1 else ""
    contract = f"value = value^2/R mod n{repeats} in {limbs} limbs, with the layout and bounds of integer/montgomery.h."
    if lanes == 3:
        contract += " The third lane is squared too."
    vectors = 32 if limbs > 8 else 24  # the last eight registers must be saved, which a short routine does not repay
    return Routine(name, ("lanes",), contract, partial(square, bits=bits, times=times, lanes=lanes), vectors)


def outputs(prime: Prime) -> dict[str, str]:
    if "signhd" not in prime.families:
        return {}
    about = (
        f"Montgomery squaring for primality tests. No branches. {aarch64.CONVENTION} "
        f"Callee-saved registers are preserved. {NOTICE}"
    )
    lines = [comment(about), f'  .section .text.{prime.name}_montgomery, "ax"']
    sizes = search_sizes(prime)
    for name, bits in sizes.items():
        lines += listing(aarch64, prime, routine(f"square_{name}", bits, 1, lanes_of(name, bits)))

    # At the shortest size, loads and stores are a fifth of a squaring, so a whole window gets a routine of its own.
    lines += listing(aarch64, prime, routine("window_degree", sizes["degree"], WINDOW, 2))
    text = "\n".join([*lines, "", '  .section .note.GNU-stack, "", %progbits', ""])
    lanes = define("KEY_ROUTINE_LANES", lanes_of("key", sizes["key"]))
    parameters = header(prime, "montgomery_params.h", "How many numbers routine_square_key squares at once.", [lanes])
    return {f"firmware/arch/aarch64/{prime.name}_montgomery.S": text} | parameters
