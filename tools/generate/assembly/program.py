"""Straight-line programs over values that have no register yet.

A routine's description appends instructions to a Program by their names, which each CPU's module maps to its own text.
allocate.py then gives the values registers.
"""

from dataclasses import dataclass, field
from enum import Enum, auto


class Bank(Enum):
    """A register file, and the bytes of a value in it."""

    VECTOR_512 = 64
    VECTOR = 16
    COLUMN = 8  # a scalar sum of products
    LIMB = 4  # a scalar limb


class Unit(Enum):
    """What decides an instruction's timing."""

    ALU = auto()
    MULTIPLY = auto()
    LOAD = auto()
    STORE = auto()
    VECTOR = auto()
    VECTOR_MULTIPLY = auto()
    VECTOR_CARRY = auto()
    VECTOR_LOAD = auto()
    VECTOR_STORE = auto()


@dataclass(frozen=True)
class Address:
    base: str  # "stack", "table", or the name of an argument or a view
    offset: int


@dataclass(eq=False)
class Value:
    """Brought into a register, when it is in none, from its home or else by its recipe."""

    bank: Bank
    home: Address | None = None
    recipe: "Op | None" = None


@dataclass(frozen=True)
class Form:
    """An instruction's text, with {0} for the result and {1}, {2} for the inputs."""

    text: str
    unit: Unit = Unit.VECTOR
    accumulates: bool = False  # the result is an input too


@dataclass(eq=False)
class Op:
    """An instruction; or, without a form, a store of the inputs side by side, or with no address their load."""

    form: Form | None
    result: Value | None
    inputs: tuple[Value, ...]
    address: Address | None = None
    immediate: int = 0

    @property
    def reads(self) -> tuple[Value, ...]:
        if self.form and self.form.accumulates and self.result:
            return (*self.inputs, self.result)
        return self.inputs


@dataclass
class Memory:
    """The memory that one routine owns: a table of constants, and a piece of stack."""

    table: list[tuple[int, ...]] = field(default_factory=list)
    stack_size: int = 0
    views: dict[str, Address] = field(default_factory=dict)  # more bases, for parts that lie far into an argument

    def constant(self, *lanes: int) -> Value:
        self.table.append(lanes)
        return Value(Bank.VECTOR, Address("table", Bank.VECTOR.value * (len(self.table) - 1)))

    def slot(self, bank: Bank) -> Address:
        offset = -(-self.stack_size // bank.value) * bank.value
        self.stack_size = offset + bank.value
        return Address("stack", offset)


@dataclass
class Program:
    forms: dict[str, Form]
    memory: Memory = field(default_factory=Memory)
    ops: list[Op] = field(default_factory=list)
    scalars: int = 25  # registers that AArch64 may use. All but the first 14 must be saved.
    rest: int = 10  # what allocate() takes. Less of it saves spills where registers are short.

    def new(self, name: str, *inputs: Value, bank: Bank = Bank.VECTOR, immediate: int = 0) -> Value:
        return self.into(Value(bank), name, *inputs, immediate=immediate)

    def into(self, result: Value, name: str, *inputs: Value, immediate: int = 0) -> Value:
        self.ops.append(Op(self.forms[name], result, inputs, immediate=immediate))
        return result

    def lazy(self, name: str, *inputs: Value) -> Value:
        """A vector that is computed again whenever it is wanted, and never stored."""
        value = Value(Bank.VECTOR)
        value.recipe = Op(self.forms[name], value, inputs)
        return value

    def store(self, address: Address, *values: Value) -> None:
        self.ops.append(Op(None, None, values, address))

    def load(self, *values: Value) -> None:
        """Brings values into registers at one time, so that neighbours in memory can share an instruction."""
        self.ops.append(Op(None, None, values))


def weave(vector: list[Op], scalar: list[Op], rate: float, lead: int) -> list[Op]:
    """Spreads the scalar instructions among the vector ones, at most `rate` to each where they can wait, so that a
    result is ready `lead` instructions before its first use. A vector instruction's time is its position. Going
    backwards, each scalar one takes the latest time that its user and the next scalar instruction allow."""
    wanted: dict[Value | Address | None, int] = {}
    for position, op in reversed(list(enumerate(vector))):
        wanted |= {value.home or value: position for value in op.reads}
    times, time = [], float(len(vector))
    for op in reversed(scalar):
        time = min(time - 1 / rate, wanted.get(op.address or op.result, len(vector)) - lead)
        times.append(time)
    timed = [*zip(reversed(times), scalar, strict=True), *enumerate(vector)]
    return [op for _, op in sorted(timed, key=lambda pair: pair[0])]
