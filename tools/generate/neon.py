"""The field's assembly for AArch64 and ARMv7."""

from functools import partial
from types import ModuleType

from .assembly import aarch64, arm, hadamard, products, sums
from .assembly.products import Plan
from .assembly.routine import Routine, comment, listing
from .emit import NOTICE
from .limbs import MAX_MAGNITUDE, MAX_PRODUCT_MAGNITUDE, Limbs, limbs_of, uses_batches
from .primes import Prime

# Plans for the product and the square, by the number of limbs that they suit best. They were found by searching for the
# fewest modelled cycles on both cores; a new prime takes the nearest.
AARCH64_PLANS = {
    10: (
        Plan(1, 1, rate=1.3, lead=4, vectors=24, scalars=20, rest=6),
        Plan(2, 1, rate=1.6, lead=0, notice=4, vectors=24, scalars=14, rest=2),
    ),
    12: (
        Plan(2, 1, rate=1.0, lead=2, notice=4, scalars=24, rest=2),
        Plan(2, 1, rate=0.7, lead=0, notice=4, vectors=24, scalars=14),
    ),
    19: (Plan(3, 3, rate=1.3), Plan(2, 2, rate=1.1, lead=16)),
    24: (Plan(4, 4, rate=1.1, lead=16), Plan(4, 4, rate=1.1, lead=4)),
    27: (Plan(5, 5, rate=1.1, lead=16), Plan(4, 4, rate=0.7, lead=4)),
    28: (Plan(6, 6, rate=1.1, lead=16), Plan(4, 4, rate=1.1, lead=4)),
    36: (Plan(5, 5, rate=1.0, lead=16), Plan(6, 6, rate=1.1, lead=16)),
    38: (Plan(6, 6, rate=1.0, lead=16), Plan(4, 4, rate=0.7, lead=4)),
}
REAL_SQUARE_PLAN = Plan(4, 2, rate=1.5, lead=12, vectors=24)
ARM_PLAN = Plan(8, vectors=16)
CALLER_SAVED_VECTORS = {aarch64: 24, arm: 12}


def routines(isa: ModuleType, limbs: Limbs) -> list[Routine]:
    if isa is aarch64:
        product_plan, square_plan = AARCH64_PLANS[min(AARCH64_PLANS, key=lambda count: abs(count - limbs.count))]
        product = partial(products.multiply, limbs=limbs, plan=product_plan)
        square = partial(products.multiply, limbs=limbs, plan=square_plan, squaring=True)
    else:
        product_plan = square_plan = ARM_PLAN
        product = partial(products.multiply_in_vectors, limbs=limbs, plan=ARM_PLAN)
        square = partial(products.square_in_vectors, limbs=limbs, plan=ARM_PLAN)
    spare, binary, limbwise = CALLER_SAVED_VECTORS[isa], ("out", "a", "b"), partial(sums.limbwise, limbs=limbs)
    adds_up = f"The magnitudes add up, to at most {MAX_MAGNITUDE}."
    return [
        Routine("add", binary, f"out = a + b. {adds_up}", partial(limbwise, out="add"), spare),
        Routine("sub", binary, f"out = a - b. {adds_up}", partial(limbwise, out="sub"), spare),
        Routine(
            "add_sub",
            ("sum", "difference", "a", "b"),
            f"sum = a + b, difference = a - b. {adds_up}",
            partial(limbwise, sum="add", difference="sub"),
            spare,
        ),
        Routine(
            "reduce",
            binary[:2],
            f"out = a mod p, from a magnitude of at most {MAX_MAGNITUDE} to 1.",
            partial(sums.reduce, limbs=limbs),
            spare,
        ),
        Routine(
            "sqr",
            binary[:2],
            "out = a*a/R mod p at magnitude 1, for a magnitude of at most 2.",
            square,
            square_plan.vectors,
        ),
        Routine(
            "mul",
            binary,
            f"out = a*b/R mod p at magnitude 1, for magnitudes of at most 4 and a product of {MAX_PRODUCT_MAGNITUDE}.",
            product,
            product_plan.vectors,
        ),
    ]


def has_fused_hadamard(prime: Prime) -> bool:
    """Otherwise field/hadamard.c takes the levels one by one."""
    return uses_batches(prime) and hadamard.fits(limbs_of(prime))


def source(isa: ModuleType, prime: Prime) -> str:
    limbs = limbs_of(prime)
    about = (
        f"Fp2 at {prime.bits} bits, in {limbs.count} signed limbs of {limbs.radix} bits; "
        "field/element.h has the layout. "
        f"Outputs may alias inputs. No branches. {isa.CONVENTION} Callee-saved registers are preserved. {NOTICE}"
    )
    # One section keeps the routines together, so that they do not evict each other from the instruction cache.
    # The product lies between the two squares, because each of them runs with it and they seldom run with each other.
    lines = [comment(about), *(f"  {line}" for line in isa.PREAMBLE), f'  .section .text.{prime.name}_routines, "ax"']
    for routine in routines(isa, limbs):
        lines += listing(isa, prime, routine)
    if isa is aarch64:
        contract = "The same for an a in Fp."
        real = partial(products.square_real, limbs=limbs, plan=REAL_SQUARE_PLAN)
        lines += listing(isa, prime, Routine("sqr_real", ("out", "a"), contract, real, REAL_SQUARE_PLAN.vectors))
    else:
        square = f"{prime.name}_routine_sqr"
        lines += ["", f"  .global {square}_real", f"  .set {square}_real, {square}"]
    if isa is aarch64 and has_fused_hadamard(prime):
        contract = "out = the Hadamard transform of the 16 elements at a, from magnitude 1 to 2."
        transform = Routine("hadamard", ("out", "a"), contract, partial(hadamard.hadamard, limbs=limbs), 32)
        lines += ["", f'  .section .text.{prime.name}_hadamard, "ax"', *listing(isa, prime, transform)]
    return "\n".join([*lines, "", '  .section .note.GNU-stack, "", %progbits', ""])


def outputs(prime: Prime) -> dict[str, str]:
    return {
        f"firmware/arch/{name}/{prime.name}.S": source(isa, prime) for name, isa in (("aarch64", aarch64), ("arm", arm))
    }
