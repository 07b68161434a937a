"""Writes field_params.h: the prime, its limbs, and the few elements that field/ needs as constants."""

from .emit import braces, define, fp2_constant, header, words
from .limbs import MAX_FACTOR_MAGNITUDE, MAX_MAGNITUDE, MAX_PRODUCT_MAGNITUDE, limbs_of, uses_batches
from .neon import has_fused_hadamard
from .primes import Prime, words_for


def outputs(prime: Prime) -> dict[str, str]:
    limbs, p = limbs_of(prime), prime.p
    constants = {
        "PRIME_E2": prime.e2,
        "PRIME_E3": prime.e3,
        "PRIME_E5": prime.e5,
        "PRIME_COFACTOR": prime.cofactor,
        "FP_BITS": prime.bits,
        "FP_BYTES": -(-prime.bits // 8),
        "FP_WORDS": prime.words,
        "FP_MODULUS": words(p, prime.words),
        "FP_ODD_PART_LESS_ONE": words(p >> prime.e2, words_for(prime.bits - prime.e2)),
        "FP2_ONE": fp2_constant(prime, 1),
        "FP2_HALF": fp2_constant(prime, (p + 1) // 2),
        "FP2_R": fp2_constant(prime, limbs.r),
        "FP2_MAX_MAGNITUDE": MAX_MAGNITUDE,
        "FP2_MAX_FACTOR_MAGNITUDE": MAX_FACTOR_MAGNITUDE,
        "FP2_MAX_PRODUCT_MAGNITUDE": MAX_PRODUCT_MAGNITUDE,
        "FP2_BATCH_ROUTINES": int(uses_batches(prime)),
        "LIMB_COUNT": limbs.count,
        "LIMB_RADIX": limbs.radix,
        "LIMB_ZEROS": limbs.zeros,
        "LIMB_UNSIGNED_DIGITS": limbs.unsigned_digits,
        "LIMB_RECIPROCAL": limbs.reciprocal,
        "LIMB_FUSED_HADAMARD": int(has_fused_hadamard(prime)),
        "LIMB_SUCCESSOR": braces(limbs.successor),
    }
    about = f"The field of p = {prime.cofactor} * 2^{prime.e2} * 3^{prime.e3} * 5^{prime.e5} - 1."
    return header(prime, "field_params.h", about, (define(*item) for item in constants.items()))
