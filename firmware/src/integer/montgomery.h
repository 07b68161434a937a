/* Montgomery squaring modulo several secret numbers at once, each in a *lane*. Constant time.

   A number is an array of *limbs* in the base B = 2^28 or 2^29. A *column* is the sum of the products of limbs that
   have one weight, and fits in 64 bits without a carry. The reduction clears the low columns one by one, and so divides
   by R = B^limbs.

   Let m be the multiple of the modulus n that is -1 mod B, and below B*n. The multiple of m that clears a column is
   just that column's low limb, with no product to wait for. But m is a limb longer than n, so the last column is
   cleared with n itself. Together they add less than 2*R*n. tools/generate/montgomery.py writes the same steps for
   AArch64. */
#pragma once

#include "base/contract.h"
#include "integer/capacity.h"
#include "integer/words.h"

/* For a modulus n of this many bits, R is at least 2^12 n. */
#define LIMBS_OF_WIDTH(bits, width) (((bits) + 12 + (size_t)(width)-1) / (width))

/* A column sums two products for each limb, and must fit in 64 bits. */
#define COLUMN_FITS(bits, width) (2 * LIMBS_OF_WIDTH(bits, width) < 1 << (64 - 2 * (width)))
#define MONTGOMERY_LIMB_BITS(bits) (COLUMN_FITS(bits, 29) ? 29U : 28U)
#define MONTGOMERY_LIMB_MASK(bits) ((1U << MONTGOMERY_LIMB_BITS(bits)) - 1)
#define MONTGOMERY_LIMBS(bits) (COLUMN_FITS(bits, 29) ? LIMBS_OF_WIDTH(bits, 29) : LIMBS_OF_WIDTH(bits, 28))
_Static_assert(COLUMN_FITS(PRIME_MAX_BITS, 28), "the longest candidate needs a narrower limb");

enum { MONTGOMERY_MAX_LIMBS = (MONTGOMERY_LIMBS(PRIME_MAX_BITS) + 1) / 2 * 2 };

#ifdef __ARM_NEON
#include <arm_neon.h>
typedef uint32x2_t limb_pair;
typedef uint64x2_t sum_pair;
#define PAIR_MUL_ADD(sum, a, b) vmlal_u32(sum, a, b)
#define PAIR_MUL(a, b) vmull_u32(a, b)
#define PAIR_NARROW(sum) vmovn_u64(sum)
#else
typedef uint64_t limb_pair __attribute__((vector_size(16)));
typedef limb_pair sum_pair;
#define PAIR_MUL_ADD(sum, a, b) ((sum) + PAIR_MUL(a, b))
#define PAIR_NARROW(sum) (sum)
#ifdef __SSE2__
#include <emmintrin.h>
#define PAIR_MUL(a, b) ((sum_pair)_mm_mul_epu32((__m128i)(a), (__m128i)(b)))
#else
#define PAIR_MUL(a, b) ((a) * (b))
#endif
#endif

typedef struct {
  uint32_t value[MONTGOMERY_MAX_LIMBS];
  uint32_t multiple[MONTGOMERY_MAX_LIMBS]; /* (m + 1)/B */
  uint32_t modulus[MONTGOMERY_MAX_LIMBS];  /* n */
  uint32_t inverse;                        /* m/n, which is -1/n mod B */
} montgomery_number;

/* Two montgomery_numbers side by side in vectors, and a third for a routine that also runs the scalar multiplier. */
typedef struct {
  limb_pair value[MONTGOMERY_MAX_LIMBS], multiple[MONTGOMERY_MAX_LIMBS], modulus[MONTGOMERY_MAX_LIMBS], inverse;
  limb_pair doubled[MONTGOMERY_MAX_LIMBS], quotient[MONTGOMERY_MAX_LIMBS]; /* scratch */
  montgomery_number third;
} montgomery_lanes;

/* A low column gives a limb of the quotient, and a high one a limb of the result. Returns the column's carry. */
__attribute__((always_inline)) static inline sum_pair
montgomery_finish_column(montgomery_lanes *lanes, const int column, sum_pair sum, const size_t bits) {
  const int limbs = (int)MONTGOMERY_LIMBS(bits);
  limb_pair limb = PAIR_NARROW(sum) & MONTGOMERY_LIMB_MASK(bits);
  if (column == limbs - 1) {
    limb = PAIR_NARROW(PAIR_MUL(limb, lanes->inverse)) & MONTGOMERY_LIMB_MASK(bits);
    sum = PAIR_MUL_ADD(sum, limb, lanes->modulus[0]);
  }
  if (column < limbs)
    lanes->quotient[column] = limb;
  else
    lanes->value[column - limbs] = limb;
  return sum >> MONTGOMERY_LIMB_BITS(bits);
}

/* montgomery_square as loops. Unrolled, the longest sizes would take 30 to 50 KiB each. */
enum { MONTGOMERY_MOST_UNROLLED = 24 };
void montgomery_square_long(montgomery_lanes *lanes, size_t bits);

/* In the two vector lanes, value = value^2/R mod n. It is below value^2/R + 2n, which must be below R. For a constant
   size of modulus. */
__attribute__((always_inline)) static inline void montgomery_square(montgomery_lanes *lanes, const size_t bits) {
  const int limbs = (int)MONTGOMERY_LIMBS(bits), last = limbs - 1;
  if (limbs > MONTGOMERY_MOST_UNROLLED) {
    montgomery_square_long(lanes, bits);
    return;
  }

  enum { BLOCK = 4 }; /* columns that share each load */
  UNROLLED (int i = 0; i < limbs; i++)
    lanes->doubled[i] = lanes->value[i] + lanes->value[i];

  sum_pair carry = {0};
  UNROLLED (int first = 0; first < 2 * limbs; first += BLOCK) {
    /* Makes the compiler load operands afresh, which is cheaper than spilling them. */
    __asm__("" : "+r"(lanes));
    sum_pair sums[BLOCK] = {0};

    /* The square's terms. Those with i < j stand for two, so they take the doubled limb. */
    UNROLLED (int i = 0; i < limbs; i++)
      UNROLLED (int column = 0; column < BLOCK; column++) {
        int j = first + column - i;
        if (j >= i && j < limbs)
          sums[column] = PAIR_MUL_ADD(sums[column], j > i ? lanes->doubled[i] : lanes->value[i], lanes->value[j]);
      }

    /* The reduction's terms. */
    UNROLLED (int i = 0; i < 2 * limbs; i++) {
      if (i >= first && i < first + BLOCK)
        carry = montgomery_finish_column(lanes, i, sums[i - first] + carry, bits);
      UNROLLED (int column = 0; column < BLOCK; column++) {
        int j = first + column - i;
        if (i < last && j >= 1 && j <= limbs)
          sums[column] = PAIR_MUL_ADD(sums[column], lanes->quotient[i], lanes->multiple[j - 1]);
        if (i == last && j >= 1 && j < limbs)
          sums[column] = PAIR_MUL_ADD(sums[column], lanes->quotient[i], lanes->modulus[j]);
      }
    }
  }
}

/* In each of `count` lanes, value *= factor: a power of two below B, for which the product is below R. For a constant
   size and count. It multiplies, because Valgrind reports a vector shift by a secret count. */
__attribute__((always_inline)) static inline void montgomery_shift(montgomery_lanes *lanes, const uint32_t factors[],
                                                                   const size_t bits, const unsigned count) {
  const size_t limbs = MONTGOMERY_LIMBS(bits);
  const limb_pair factor = {factors[0], factors[1]};
  limb_pair carry = {0};
  uint32_t third_carry = 0;
  UNROLLED (size_t i = 0; i < limbs; i++) {
    /* The carry fills just the low bits that the shift has cleared, so it travels no further. */
    sum_pair product = PAIR_MUL(lanes->value[i], factor);
    lanes->value[i] = (PAIR_NARROW(product) & MONTGOMERY_LIMB_MASK(bits)) | carry;
    carry = PAIR_NARROW(product >> MONTGOMERY_LIMB_BITS(bits));
    if (count == 3) {
      uint64_t third = (uint64_t)lanes->third.value[i] * factors[2];
      lanes->third.value[i] = ((uint32_t)third & MONTGOMERY_LIMB_MASK(bits)) | third_carry;
      third_carry = (uint32_t)(third >> MONTGOMERY_LIMB_BITS(bits));
    }
  }
  CONTRACT(carry[0] == 0 && carry[1] == 0 && third_carry == 0);
}
