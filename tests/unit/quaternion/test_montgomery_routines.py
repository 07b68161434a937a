"""The AArch64 squarings against Python's integers, in an emulator that also watches the calling convention."""

import random
import re

import pytest

from tools.generate.montgomery import MAX_LIMBS, WINDOW, lanes_of, limb_bits, limb_count
from tools.generate.quaternion import search_sizes
from unit.field.test_limb_routines import FIRMWARE, Routines


def in_memory(lanes, width):
    """A montgomery_lanes from each lane's value and modulus. The scratch, and a lane that is not given, are zero."""
    base, numbers = 2**width, []
    for value, n in lanes:
        inverse = -pow(n, -1, base) % base
        arrays = (value, (inverse * n + 1) // base, n)
        numbers.append([array // base**i % base for array in arrays for i in range(MAX_LIMBS)] + [inverse])
    side_by_side = [limb for pair in zip(*numbers[:2], strict=True) for limb in pair]
    return side_by_side + [0] * (4 * MAX_LIMBS) + (numbers[2] if len(lanes) == 3 else [0] * len(numbers[0]))


def reduced_square(value, n, base, limbs):
    """All columns but the last are cleared with the multiple of n that is -1 mod the base."""
    total = value**2
    for modulus, divisor in ((-pow(n, -1, base) % base * n, base ** (limbs - 1)), (n, base)):
        total = (total + -total * pow(modulus, -1, divisor) % divisor * modulus) // divisor
    assert total <= value**2 // base**limbs + 2 * n
    return total


@pytest.mark.parametrize("routine", ["square_degree", "window_degree", "square_token", "square_key"])
def test_squares_at_the_stated_bounds(layer, routine, tmp_path):
    kind, name = routine.split("_")
    routines = Routines(
        layer.prime, "aarch64", [f"arch/aarch64/{layer.prime.name}_montgomery.S"], tmp_path / "routines"
    )
    generator, bits = random.Random(9), search_sizes(layer.prime)[name]
    width, limbs = limb_bits(bits), limb_count(bits)
    cases = [(2 ** (bits + 9) - 1, 2**bits - 1), (2 ** (width * limbs - 1) - 1, 2**bits - 2**width + 1), (0, 1)]
    cases += [(generator.getrandbits(bits + 9), generator.getrandbits(bits) | 1) for _ in range(30)]
    for start in range(len(cases)):
        lanes = expected = (cases * 2)[start : start + lanes_of(name, bits)]
        for _ in range(WINDOW if kind == "window" else 1):
            expected = [(reduced_square(value, n, 2**width, limbs), n) for value, n in expected]
        assert routines.call(routine, [in_memory(lanes, width)], (0,)) == [in_memory(expected, width)]


def test_no_path_or_address_depends_on_data(layer):
    """Each line computes in other registers than x0 to x3, moves them at a constant offset from those, or makes such a
    base, sizes the stack or returns."""
    text = (FIRMWARE / f"arch/aarch64/{layer.prime.name}_montgomery.S").read_text()
    lines = re.findall(r"^  ([a-z].*)$", re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL), flags=re.MULTILINE)
    assert len(lines) > 500
    data = r"[wx]([4-9]|\d\d)"
    arithmetic = rf"\w+ v[^wx]*|(umull|umaddl|mul|add|lsr|and) {data}, .*"
    transfer = rf"(ld|st)[rp] ([dq]\d+, |{data}, )+\[(x[0-3]|sp), #\d+\]"
    for line in lines:
        assert re.fullmatch(rf"{arithmetic}|{transfer}|add x[1-3], x0, #\d+|(add|sub) sp, sp, #\d+|nop|ret", line)
