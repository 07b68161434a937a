"""Gives values registers. When they run out, the value that is wanted latest goes (Belady's rule)."""

from collections import defaultdict, deque
from dataclasses import dataclass

from .program import Address, Bank, Form, Memory, Op, Unit, Value

NEVER = 1 << 30


@dataclass(frozen=True)
class Register:
    is_vector: bool
    number: int


@dataclass(eq=False)
class Instruction:
    """A computation or, without a form, a transfer of one or two registers of `bank`."""

    form: Form | None
    writes: tuple[Register, ...]
    reads: tuple[Register, ...]
    bank: Bank = Bank.VECTOR
    address: Address | None = None
    immediate: int = 0

    @property
    def unit(self) -> Unit:
        if self.form:
            return self.form.unit
        if self.bank is Bank.VECTOR:
            return Unit.VECTOR_LOAD if self.writes else Unit.VECTOR_STORE
        return Unit.LOAD if self.writes else Unit.STORE

    @property
    def size(self) -> int:
        return self.bank.value * len(self.writes or self.reads)


class Allocator:
    def __init__(self, ops: list[Op], memory: Memory, registers: list[Register], rest: int) -> None:
        self.memory, self.rest = memory, rest
        self.uses: dict[Value, deque[int]] = defaultdict(deque)
        for position, op in enumerate(ops):
            for value in op.reads:
                self.uses[value].append(position)
        self.holder: dict[Register, Value | None] = dict.fromkeys(registers)
        self.touched = dict.fromkeys(registers, -NEVER)
        self.place: dict[Value, Register] = {}
        self.unsaved: dict[Value, list[Instruction]] = {}  # where a value's last write is, if it is in no memory
        self.groups: list[list[Instruction]] = []  # each instruction, with room for a spill after it
        self.now = 0

    def next_use(self, value: Value | None) -> int:
        return self.uses[value][0] if value and self.uses[value] else NEVER

    def take(self, value: Value, busy: tuple[Value, ...]) -> Register:
        """The register that suits a new value best: one that has rested, whose holder is wanted latest or never."""

        def appeal(register: Register) -> tuple[bool, int, int]:
            wanted = self.next_use(self.holder[register])
            rested = self.now - self.touched[register] > self.rest and wanted > self.now + self.rest
            return rested, wanted, -self.touched[register]

        is_vector = value.bank in (Bank.VECTOR, Bank.VECTOR_512)
        register = max(
            (r for r, held in self.holder.items() if r.is_vector == is_vector and held not in busy), key=appeal
        )
        if evicted := self.holder[register]:
            del self.place[evicted]
            if self.uses[evicted] and evicted in self.unsaved:
                # The spill goes straight after the value's last write, where it delays nothing.
                evicted.home = self.memory.slot(evicted.bank)
                self.unsaved.pop(evicted).append(Instruction(None, (), (register,), evicted.bank, evicted.home))
        self.holder[register], self.place[value] = value, register
        return register

    def fetch(self, value: Value, busy: tuple[Value, ...]) -> Register:
        if value.recipe and value not in self.place:
            self.emit(value.recipe, busy)
        elif value not in self.place:
            self.groups.append([Instruction(None, (self.take(value, busy),), (), value.bank, value.home)])
        self.touched[self.place[value]] = self.now
        return self.place[value]

    def emit(self, op: Op, busy: tuple[Value, ...] = ()) -> None:
        busy += op.reads
        reads = tuple(self.fetch(value, busy) for value in op.reads)
        if not op.result:
            if op.address:
                self.groups.append([Instruction(None, (), reads, op.inputs[0].bank, op.address)])
            return
        register = self.place.get(op.result) or self.take(op.result, busy)
        self.touched[register] = self.now
        self.groups.append([Instruction(op.form, (register,), reads, immediate=op.immediate)])
        if not op.result.recipe:
            self.unsaved[op.result] = self.groups[-1]


def allocate(ops: list[Op], memory: Memory, registers: list[Register], rest: int) -> list[Instruction]:
    """A register should lie idle for `rest` instructions before its reuse, so that a load into it can start early."""
    allocator = Allocator(ops, memory, registers, rest)
    for position, op in enumerate(ops):
        allocator.now = position
        allocator.emit(op)
        for value in op.reads:
            allocator.uses[value].popleft()
    return [instruction for group in allocator.groups for instruction in group]
