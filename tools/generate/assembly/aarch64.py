"""AArch64: its instructions, registers and calling convention."""

from .allocate import Instruction, Register, allocate
from .program import Address, Bank, Form, Program, Unit
from .schedule import pair_transfers, schedule

PREAMBLE: list[str] = []
CONVENTION = "Arguments in x0 up; x18 and x29 are left alone."
TABLE = "x3"
CALLEE_SAVED = {Register(True, n) for n in range(8, 16)} | {Register(False, n) for n in range(19, 31)}


def long_products() -> dict[str, Form]:
    forms = {}
    for verb, mnemonic in (("long", "smull"), ("add", "smlal")):
        for half, suffix, shape in (("low", "", "2s"), ("high", "2", "4s")):
            for variant, factor in ((half, f"v{{2}}.{shape}"), ("element", "v{2}.s[{immediate}]")):
                text = f"{mnemonic}{suffix} v{{0}}.2d, v{{1}}.{shape}, {factor}"
                forms[f"multiply_{verb}_{half}_{variant}"] = Form(text, Unit.VECTOR_MULTIPLY, verb == "add")
    return forms


FORMS = long_products() | {
    "add": Form("add v{0}.4s, v{1}.4s, v{2}.4s"),
    "sub": Form("sub v{0}.4s, v{1}.4s, v{2}.4s"),
    "and": Form("and v{0}.16b, v{1}.16b, v{2}.16b"),
    "halved_difference": Form("shsub v{0}.4s, v{1}.4s, v{2}.4s"),
    "multiply": Form("mul v{0}.4s, v{1}.4s, v{2}.4s", Unit.VECTOR_MULTIPLY),
    "add_product": Form("mla v{0}.4s, v{1}.4s, v{2}.4s", Unit.VECTOR_MULTIPLY, accumulates=True),
    "sub_product": Form("mls v{0}.4s, v{1}.4s, v{2}.4s", Unit.VECTOR_MULTIPLY, accumulates=True),
    "add_carry": Form("ssra v{0}.4s, v{1}.4s, #{immediate}", Unit.VECTOR_CARRY, accumulates=True),
    "rounded_high_product": Form("sqrdmulh v{0}.4s, v{1}.4s, v{2}.4s", Unit.VECTOR_MULTIPLY),
    "shift_left": Form("shl v{0}.4s, v{1}.4s, #{immediate}"),
    "shift_right": Form("sshr v{0}.4s, v{1}.4s, #{immediate}"),
    "rounded_shift_right": Form("srshr v{0}.4s, v{1}.4s, #{immediate}", Unit.VECTOR_CARRY),
    "clear_top": Form("bic v{0}.4s, #{immediate}, lsl #24", accumulates=True),
    "carry": Form("ssra v{0}.2d, v{1}.2d, #{immediate}", Unit.VECTOR_CARRY, accumulates=True),
    "rounded_carry": Form("srsra v{0}.2d, v{1}.2d, #{immediate}", Unit.VECTOR_CARRY, accumulates=True),
    "rounded_carry_out": Form("srshr v{0}.2d, v{1}.2d, #{immediate}", Unit.VECTOR_CARRY),
    "narrow": Form("uzp1 v{0}.4s, v{1}.4s, v{2}.4s"),
    "narrow_alone": Form("xtn v{0}.2s, v{1}.2d"),
    "straddle": Form("ext v{0}.16b, v{1}.16b, v{2}.16b, #8"),
    "swap_parts": Form("rev64 v{0}.4s, v{1}.4s"),
    "repeat_re": Form("trn1 v{0}.4s, v{1}.4s, v{1}.4s"),
    "repeat_im": Form("trn2 v{0}.4s, v{1}.4s, v{1}.4s"),
    "repeat_low": Form("dup v{0}.2d, v{1}.d[0]"),
    "repeat_high": Form("dup v{0}.2d, v{1}.d[1]"),
    "repeat_scalar": Form("dup v{0}.2d, x{1}"),
    "scalar_as_real": Form("fmov d{0}, x{1}"),
    "scalar_add": Form("add w{0}, w{1}, w{2}", Unit.ALU),
    "scalar_sub": Form("sub w{0}, w{1}, w{2}", Unit.ALU),
    "scalar_double": Form("add x{0}, x{0}, x{0}", Unit.ALU, accumulates=True),
    "scalar_multiply": Form("smull x{0}, w{1}, w{2}", Unit.MULTIPLY),
    "scalar_multiply_add": Form("smaddl x{0}, w{1}, w{2}, x{0}", Unit.MULTIPLY, accumulates=True),
}


def transfer(instruction: Instruction, bases: dict[str, str], address: Address) -> str:
    prefix = {Bank.LIMB: "w", Bank.COLUMN: "d" if (instruction.writes or instruction.reads)[0].is_vector else "x"}
    names = [f"{prefix.get(instruction.bank, 'q')}{r.number}" for r in instruction.writes or instruction.reads]
    mnemonic = ("ld" if instruction.writes else "st") + ("p" if len(names) == 2 else "r")
    return f"{mnemonic} {', '.join(names)}, [{bases[address.base]}, #{address.offset}]"


def text_of(instruction: Instruction, bases: dict[str, str]) -> str:
    if instruction.form:
        numbers = [register.number for register in instruction.writes + instruction.reads]
        return instruction.form.text.format(*numbers, immediate=instruction.immediate)
    assert instruction.address
    return transfer(instruction, bases, instruction.address)


def body(program: Program, arguments: tuple[str, ...], table: str, vectors: int) -> list[str]:
    views = program.memory.views
    bases = {name: f"x{index}" for index, name in enumerate((*arguments, *views))} | {"table": TABLE, "stack": "sp"}
    registers = [Register(True, n) for n in (*range(8), *range(16, 32), *range(8, 16))][:vectors]
    registers += [Register(False, n) for n in (*range(4, 18), *range(19, 29), 30)][: program.scalars]
    saved = [register for register in registers if register in CALLEE_SAVED]
    slots = {register: program.memory.slot(Bank.COLUMN) for register in saved}
    code = allocate(program.ops, program.memory, registers, program.rest)

    used = {register for instruction in code for register in instruction.writes}
    saves = [Instruction(None, (), (r,), Bank.COLUMN, slots[r]) for r in saved if r in used]
    restores = [Instruction(None, (r,), (), Bank.COLUMN, slots[r]) for r in saved if r in used]
    scalars = (Bank.LIMB, Bank.COLUMN)
    code = pair_transfers(schedule(pair_transfers(saves + code + restores, scalars)), tuple(Bank))

    uses_stack = any(instruction.address and instruction.address.base == "stack" for instruction in code)
    size = -(-program.memory.stack_size // 16) * 16
    return [
        *([f"sub sp, sp, #{size}"] if uses_stack else []),
        *([f"adr {TABLE}, {table}"] if program.memory.table else []),
        *(f"add {bases[name]}, {bases[start.base]}, #{start.offset}" for name, start in views.items()),
        *(text_of(instruction, bases) for instruction in code),
        *([f"add sp, sp, #{size}"] if uses_stack else []),
        "ret",
    ]
