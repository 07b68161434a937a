"""Montgomery products in Fp2 with NEON, with the real and imaginary parts in the two lanes of each vector product.

Column k of a product is the sum of the limb products x[i]*y[j] with i + j = k. A routine works through the columns a
tile, or a few neighbours, at a time, and reduces each tile while it is in registers.

Montgomery's method adds the multiple of p that clears the low half of the columns, and keeps the high half. Here
p = -1 mod 2^radix, so a low column's limb q is its own quotient digit. Adding q*p takes q from that column and adds
q*(p + 1) to later ones, and the low limbs of p + 1 are zero and cost nothing.

AArch64's scalar multiplier runs beside the vector one. It computes a part of each column, and the vector side starts
its sums from those values. limbs.py proves that no column overflows.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from ..limbs import Limbs
from .program import Address, Bank, Op, Program, Value, weave
from .sums import argument, pair_of, sign_extend

HALVES = ("low", "high")


@dataclass(frozen=True)
class Product:
    """x*y, lane by lane. Where `doubled` holds 2x, the terms (i, j) with i < j count twice and those with i > j not."""

    x: list[Value]
    y: list[Value]
    doubled: list[Value] | None = None


@dataclass(frozen=True)
class Plan:
    """How a routine is laid out. It changes the speed and never the result."""

    tile: int  # columns in vector registers at once
    scalar_tile: int = 1  # the same in scalar registers
    rate: float = 1.0  # scalar instructions to a vector one
    lead: int = 8  # instructions by which a scalar result is early
    notice: int = 12  # instructions by which a factor is formed early
    vectors: int = 32  # registers to use
    scalars: int = Program.scalars
    rest: int = Program.rest


def tiles(columns: range, width: int) -> Iterator[range]:
    return (columns[start : start + width] for start in range(0, len(columns), width))


def terms(count: int, tile: range) -> Iterator[tuple[int, int]]:
    """The limb products (i, j) of a tile, row by row."""
    return ((i, k - i) for i in range(count) for k in tile if 0 <= k - i < count)


class Columns:
    """The vector side of a routine: sums of products in, the reduced result out."""

    def __init__(self, program: Program, limbs: Limbs, plan: Plan, first_value: Callable[[int], Value | None]) -> None:
        self.program, self.limbs, self.plan, self.first_value = program, limbs, plan, first_value
        self.sums: dict[int, Value] = {}
        self.digits: list[Value] = []  # of the quotient, two to a register
        self.finished = 0  # the columns below this one have carried
        self.swapped: dict[Value, Value] = {}
        # AArch64 multiplies by any one lane of a register, so four limbs of p + 1 fit in one. ARMv7 needs each twice.
        self.by_element = "multiply_add_low_element" in program.forms
        lanes = [limb for limb in limbs.successor[limbs.zeros :] for _ in range(1 if self.by_element else 2)] + [0] * 3
        self.successor = [program.memory.constant(*lanes[i : i + 4]) for i in range(0, len(lanes) - 3, 4)]

    def accumulate(self, column: int, variant: str, x: Value, y: Value, lane: int = 0) -> None:
        if column not in self.sums and (first := self.first_value(column)):
            self.sums[column] = first
        if column in self.sums:
            self.program.into(self.sums[column], f"multiply_add_{variant}", x, y, immediate=lane)
        else:
            self.sums[column] = self.program.new(f"multiply_long_{variant}", x, y, immediate=lane)

    def add_term(self, product: Product, i: int, j: int) -> None:
        if product.doubled and i > j:
            return
        left = product.doubled if product.doubled and i < j else product.x
        x, y, variant = left[i // 2], product.y[j // 2], f"{HALVES[i % 2]}_{HALVES[j % 2]}"
        if f"multiply_add_{variant}" not in self.program.forms:
            # AArch64 takes the same half of both registers, so x's two limbs change places first.
            x = self.swapped.setdefault(x, self.program.lazy("straddle", x, x))
            variant = f"{HALVES[j % 2]}_{HALVES[j % 2]}"
        self.accumulate(i + j, variant, x, y)

    def add_multiple_of_p(self, i: int, j: int) -> None:
        """Adds quotient digit i times limb j of p + 1."""
        index, lane = divmod(j - self.limbs.zeros, 4 if self.by_element else 2)
        variant = f"{HALVES[i % 2]}_{'element' if self.by_element else HALVES[lane]}"
        self.accumulate(i + j, variant, self.digits[i // 2], self.successor[index], lane)

    def finish_before(self, end: int) -> None:
        """Carries into each column below `end`, and cuts limbs from them as soon as two fill a register."""
        program, limbs = self.program, self.limbs
        for k in range(self.finished, end):
            self.carry_into(k)
            index, is_high = divmod(k % limbs.count, 2)
            if is_high:
                self.cut(k, index, program.new("narrow", self.sums[k - 1], self.sums[k]))
            elif index == limbs.pairs - 1 and limbs.count % 2:
                self.cut(k, index, program.new("narrow_alone", self.sums[k]))
        self.finished = max(self.finished, end)

    def carry_into(self, k: int) -> None:
        """A column whose limb is signed carries its quotient rounded to nearest, and any other rounded down."""
        program, limbs = self.program, self.limbs
        if k == 2 * limbs.count - 1:  # No product falls in the top column.
            self.sums[k] = program.new("rounded_carry_out", self.sums[k - 1], immediate=limbs.radix)
            return
        if k not in self.sums and (first := self.first_value(k)):
            self.sums[k] = first
        if k > 0:
            carry = "carry" if k - 1 < limbs.unsigned_digits else "rounded_carry"
            program.into(self.sums[k], carry, self.sums[k - 1], immediate=limbs.radix)

    def cut(self, column: int, index: int, pair: Value) -> None:
        """Keeps `radix` bits of two columns, as quotient digits or as limbs of the result."""
        if column < self.limbs.unsigned_digits:
            spare_bits_of_top_byte = 0xFF << (self.limbs.radix - 24) & 0xFF
            self.digits.append(self.program.into(pair, "clear_top", immediate=spare_bits_of_top_byte))
        elif column < self.limbs.count:
            self.digits.append(sign_extend(self.program, self.limbs, pair))
        else:
            self.program.store(pair_of("out", index), sign_extend(self.program, self.limbs, pair))

    def reduce(self, tile: range) -> None:
        """Goes column by column, which hides the carries' latency, if the operands fit in registers; else by rows."""
        wanted = [(i, j) for i, j in terms(self.limbs.count, tile) if j >= self.limbs.zeros]
        digit_registers = {i // 2 for i, _ in wanted}
        successor_registers = {j // (4 if self.by_element else 2) for _, j in wanted}
        if len(tile) + len(digit_registers) + len(successor_registers) < self.plan.vectors:
            wanted.sort(key=sum)
        for position, (i, j) in enumerate(wanted):
            lowest_open_column = min(map(sum, wanted[position:]))
            self.finish_before(lowest_open_column)
            self.add_multiple_of_p(i, j)
        self.finish_before(tile.stop)

    def run(self, products: list[Product]) -> None:
        """Adds the products to the columns' first values, and stores the reduced sum."""
        for tile in tiles(range(2 * self.limbs.count), self.plan.tile):
            for product in products:
                for i, j in terms(self.limbs.count, tile):
                    self.add_term(product, i, j)
            self.reduce(tile)


def prepare_on_first_use(program: Program, preparation: int, notice: int) -> None:
    """Moves each of the first `preparation` instructions, which form the factors, down to a little before its result is
    wanted. Formed all at once, the factors would not fit in the registers.

    It goes through the program backwards, gives each instruction a time, and then sorts by time. The sort is stable,
    so instructions with one time keep their order.
    """
    first_read: dict[Value | None, float] = {}
    next_write: dict[Value | None, float] = {}
    timed: list[tuple[float, Op]] = []
    for position, op in reversed(list(enumerate(program.ops))):
        time = first_read[op.result] - notice if position < preparation else position
        # An instruction must still read each input before a later one accumulates into it.
        time = min([time, *(next_write[value] for value in op.inputs if value in next_write)])
        next_write[op.result] = time
        timed.insert(0, (time, op))
        for value in op.reads:
            # A value with a recipe is computed where it is read, so it is the recipe's inputs that are wanted there.
            for source in value.recipe.inputs if value.recipe else (value,):
                first_read[source] = min(first_read.get(source, time), time)
    program.ops[:] = [op for _, op in sorted(timed, key=lambda pair: pair[0])]


def part(name: str, lane: int, limbs: Limbs) -> list[Value]:
    """The real (0) or imaginary (1) part of an argument, as scalar limbs."""
    return [Value(Bank.LIMB, Address(name, Bank.LIMB.value * (2 * i + lane))) for i in range(limbs.count)]


def multiply_in_vectors(program: Program, limbs: Limbs, plan: Plan) -> None:
    """a*b = a*b0 + (a*i)*b1: four multiplications in Fp, for a CPU whose scalar multiplier does not help."""
    a, b, signs = argument("a", limbs), argument("b", limbs), program.memory.constant(-1, 1, -1, 1)
    products = [
        Product(a, [program.new("repeat_re", pair) for pair in b]),
        Product(
            [program.new("multiply", program.new("swap_parts", pair), signs) for pair in a],
            [program.new("repeat_im", pair) for pair in b],
        ),
    ]
    preparation = len(program.ops)
    Columns(program, limbs, plan, lambda _: None).run(products)
    prepare_on_first_use(program, preparation, plan.notice)


def square_in_vectors(program: Program, limbs: Limbs, plan: Plan) -> None:
    """a^2 = (a0 - a1)(a0 + a1) + (2 a1)(a0)i, for such a CPU."""
    signs, real = program.memory.constant(-1, 1, -1, 1), program.memory.constant(-1, 0, -1, 0)
    left, right = [], []
    for pair in argument("a", limbs):
        # (a1, a0) + (a0, 0) = (a0 + a1, a0), and (a0, a1) + (a1, a1)*(-1, 1) = (a0 - a1, 2 a1).
        right.append(program.new("add", program.new("swap_parts", pair), program.new("and", pair, real)))
        left.append(program.into(pair, "add_product", program.new("repeat_im", pair), signs))
    preparation = len(program.ops)
    Columns(program, limbs, plan, lambda _: None).run([Product(left, right)])
    prepare_on_first_use(program, preparation, plan.notice)


def scalar_product(
    scalar: Program, plan: Plan, x: Callable[[int], Value], y: list[Value], *, symmetric: bool
) -> dict[int, Value]:
    """The columns of x*y. It forms each limb of x once, where it is first wanted."""
    sums, limb = dict[int, Value](), cache(x)
    doubled = cache(lambda i: scalar.new("scalar_add", limb(i), limb(i), bank=Bank.LIMB))
    for tile in tiles(range(2 * len(y)), plan.scalar_tile):
        for i, j in terms(len(y), tile):
            if symmetric and i > j:
                continue
            factor = doubled(i) if symmetric and i < j else limb(i)
            if i + j in sums:
                scalar.into(sums[i + j], "scalar_multiply_add", factor, y[j])
            else:
                sums[i + j] = scalar.new("scalar_multiply", factor, y[j], bank=Bank.COLUMN)
    return sums


def multiply(program: Program, limbs: Limbs, plan: Plan, *, squaring: bool = False) -> None:
    """a*b = (s + a0(b0 - b1)) + (s + a1(b0 + b1))i, for s = (a0 - a1)b1. That is three multiplications in Fp. The
    scalar multiplier computes s, from which both lanes start.

    The formula also holds for one limb of a and one of b. So in a square the three products of the term (i, j) sum to
    the same as those of (j, i), though no one of them does, and all three can leave out the terms with i > j.
    """
    program.scalars, program.rest = plan.scalars, plan.rest
    second, scalar = "a" if squaring else "b", Program(program.forms, program.memory)
    a0, a1 = part("a", 0, limbs), part("a", 1, limbs)
    b1 = a1 if squaring else part("b", 1, limbs)
    shared = scalar_product(
        scalar, plan, lambda i: scalar.new("scalar_sub", a0[i], a1[i], bank=Bank.LIMB), b1, symmetric=squaring
    )

    a, signs = argument("a", limbs), program.memory.constant(-1, 1, -1, 1)
    # (b0, b1) + (b1, b0)*(-1, 1) = (b0 - b1, b0 + b1).
    combined_b = [
        program.into(pair, "add_product", program.new("swap_parts", pair), signs) for pair in argument(second, limbs)
    ]
    doubled = [program.lazy("add", pair, pair) for pair in a] if squaring else None
    preparation = len(program.ops)
    columns = Columns(program, limbs, plan, lambda k: program.new("repeat_scalar", shared[k]))
    columns.run([Product(a, combined_b, doubled)])
    prepare_on_first_use(program, preparation, plan.notice)
    program.ops[:] = weave(program.ops, scalar.ops, plan.rate, plan.lead)


def square_real(program: Program, limbs: Limbs, plan: Plan) -> None:
    """a0^2, for an a in Fp. The scalar multiplier squares, and the vector one reduces, with its second lane at zero."""
    scalar, a0 = Program(program.forms, program.memory), part("a", 0, limbs)
    sums = scalar_product(scalar, plan, a0.__getitem__, a0, symmetric=True)
    Columns(program, limbs, plan, lambda k: program.new("scalar_as_real", sums[k])).run([])
    program.ops[:] = weave(program.ops, scalar.ops, plan.rate, plan.lead)
