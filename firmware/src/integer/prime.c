/* Computes r = 2^(-(n-1)/4) mod n and tests r^2 = -1, for two or three numbers at once and without a division.

   Let R = 2^radix_bits be Montgomery's radix. A lane that holds 2^t*R stands for the exponent t: squaring doubles t,
   and a shift adds to it. A small negative t needs no reduced starting value, since 2^t*R is then a power of two below
   R. So the power runs through the two's complement of a negative exponent, from its leading bits down. That exponent
   is

     t = -(n-1)/4 - h,  for h = ceil(radix_bits/2),

   which leaves r*2^(radix_bits - h) in the lane. One more squaring cancels that power of two against R, and leaves
   r^2 itself, or r^2/2 if radix_bits is odd. */
#include "integer/prime.h"

#include "base/contract.h"
#include "integer/divide.h"
#include "integer/lucas.h"
#include "integer/window.h"

#include <string.h>

enum { MAX_WORDS = WORDS_FOR(MONTGOMERY_LIMB_BITS(PRIME_MAX_BITS) * (MONTGOMERY_MAX_LIMBS + 1)) };

/* The power starts from an exponent of at least -2^START_BITS - 1, so R must have more bits than that. */
enum { START_BITS = 7 };

/* The sizes that follow from a test's bits. */
typedef struct {
  size_t limbs, limb_bits, radix_bits;
  size_t words;   /* enough for R times a limb */
  size_t windows; /* of the exponent, below its leading bits */
} layout;

typedef struct {
  word n[MAX_WORDS]; /* zero above its own words */
  word inverse;      /* 1/n mod 2^64 */
  word exponent[MAX_WORDS];
  word root[MAX_WORDS]; /* the lane's value before its last squaring */
} candidate;

static layout layout_of(size_t bits) {
  size_t limbs = MONTGOMERY_LIMBS(bits), limb_bits = MONTGOMERY_LIMB_BITS(bits), radix_bits = limbs * limb_bits;
  return (layout){.limbs = limbs,
                  .limb_bits = limb_bits,
                  .radix_bits = radix_bits,
                  .words = WORDS_FOR(radix_bits + limb_bits),
                  .windows = (bits - 2 - START_BITS + PRIME_WINDOW - 1) / PRIME_WINDOW};
}

static void lane_read(word *out, const montgomery_lanes *lanes, unsigned slot, const layout *size) {
  words_set(out, 0, size->words);
  for (size_t i = 0; i < size->limbs; i++)
    words_deposit(out, size->words, size->limb_bits * i, slot < 2 ? lanes->value[i][slot] : lanes->third.value[i]);
}

/* Puts a candidate in the third lane, with the value that its power starts from. The vector lanes copy theirs from
   there. */
static void start_third_lane(montgomery_number *out, candidate *number, const layout *size) {
  CONTRACT(number->n[0] % 8 == 5);
  word work[MAX_WORDS];
  words_set(work, (size->radix_bits + 1) / 2, size->words);
  words_shift_right(number->exponent, number->n, 2, size->words);
  words_add(number->exponent, number->exponent, work, size->words);
  words_negate_if(number->exponent, ~(mask)0, number->exponent, size->words);

  /* As |t| <= 2^(bits - 2) + h, all bits above these are ones. The lane starts at 2^start. */
  const word leading = words_window(number->exponent, size->words, PRIME_WINDOW * size->windows, START_BITS + 1);
  const word start = size->radix_bits + leading - (2 << START_BITS);

  words_invert_dyadic(&number->inverse, number->n, 1);
  out->inverse = (uint32_t)(0 - number->inverse) & ((1U << size->limb_bits) - 1);
  words_set(work, 1, size->words);
  words_add_multiple(work, number->n, out->inverse, size->words); /* m + 1 */
  for (size_t i = 0; i < size->limbs; i++) {
    const word shift = start - size->limb_bits * i;
    out->value[i] = (uint32_t)(word_shift_left(1, shift % 32) & word_less(shift, size->limb_bits));
    out->multiple[i] = (uint32_t)words_window(work, size->words, size->limb_bits * (i + 1), size->limb_bits);
    out->modulus[i] = (uint32_t)words_window(number->n, size->words, size->limb_bits * i, size->limb_bits);
  }
}

static void copy_third_lane(montgomery_lanes *lanes, unsigned to, const layout *size) {
  lanes->inverse[to] = lanes->third.inverse;
  for (size_t i = 0; i < size->limbs; i++) {
    lanes->value[i][to] = lanes->third.value[i];
    lanes->multiple[i][to] = lanes->third.multiple[i];
    lanes->modulus[i][to] = lanes->third.modulus[i];
  }
}

/* Whether a lane that holds r^2, or r^2/2, shows that r^2 = -1. It is below 2^64 n, so if n divides r^2 + 1, the
   quotient is the word that the lowest words give. */
static mask is_minus_one(const montgomery_lanes *lanes, unsigned slot, const candidate *number, const layout *size) {
  word square[MAX_WORDS], multiple[MAX_WORDS];
  lane_read(multiple, lanes, slot, size);
  words_set(square, 1, size->words);
  words_add_multiple(square, multiple, 1 + size->radix_bits % 2, size->words);

  words_set(multiple, 0, size->words);
  word carry = words_add_multiple(multiple, number->n, square[0] * number->inverse, size->words);
  return words_equal(square, multiple, size->words) & mask_is_zero(carry);
}

/* Divides r*2^(radix_bits - h) by that power of two mod n, a limb's worth of bits at a time, and so leaves r. Each step
   first adds the multiple of n that clears those bits. The last leaves less than 2n. */
static void reduce_root(candidate *number, const layout *size) {
  word smaller[MAX_WORDS];
  for (size_t left = size->radix_bits / 2, step; left > 0; left -= step) {
    step = left < size->limb_bits ? left : size->limb_bits;
    word factor = (0 - number->root[0] * number->inverse) & (((word)1 << step) - 1);
    words_add_multiple(number->root, number->n, factor, size->words);
    words_shift_right(number->root, number->root, step, size->words);
  }
  mask is_reduced = mask_from_bit(words_sub(smaller, number->root, number->n, size->words));
  words_select(number->root, is_reduced, number->root, smaller, size->words);
  wipe(smaller, sizeof smaller);
}

/* What the powers leave to wipe. */
typedef struct {
  candidate numbers[PRIME_MAX_LANES];
  montgomery_lanes powers;
} batch;

/* Adds a window of each number's exponent to the exponent that its lane stands for. */
static void add_window(batch *self, size_t window, const prime_test *test) {
  uint32_t factors[PRIME_MAX_LANES];
  UNROLLED (unsigned slot = 0; slot < PRIME_MAX_LANES; slot++) {
    word digit = words_window(self->numbers[slot].exponent, MAX_WORDS, PRIME_WINDOW * window, PRIME_WINDOW);
    factors[slot] = (uint32_t)word_shift_left(1, digit);
  }
  test->shift(&self->powers, factors);
}

/* The first slot for which r is a square root of -1, or -1. */
static int first_with_root(word *root, batch *self, const prime_test *test) {
  const layout size = layout_of(test->bits);
  for (unsigned slot = 0; slot < test->lanes; slot++) {
    CONTRACT(words_bit_length(self->numbers[slot].n, MAX_WORDS) <= test->bits);
    start_third_lane(&self->powers.third, &self->numbers[slot], &size);
    if (slot < 2)
      copy_third_lane(&self->powers, slot, &size);
  }

  CONTRACT(size.radix_bits > 1 << START_BITS);
  for (size_t window = size.windows; window-- > 0;) {
    test->square_window(&self->powers);
    add_window(self, window, test);
  }

  for (unsigned slot = 0; root && slot < test->lanes; slot++)
    lane_read(self->numbers[slot].root, &self->powers, slot, &size);
  test->square(&self->powers);
  for (unsigned slot = 0; slot < test->lanes; slot++) {
    candidate *number = &self->numbers[slot];
    if (!reveal(is_minus_one(&self->powers, slot, number, &size))) /* rejects a candidate */
      continue;
    if (root) {
      reduce_root(number, &size);
      memcpy(root, number->root, WORDS_FOR(test->bits) * sizeof *root);
    }
    return (int)slot;
  }
  return -1;
}

static bool draw_batch(batch *out, const prime_test *test, candidate_source *draw, void *context) {
  for (unsigned slot = 0; slot < test->lanes; slot++)
    if (!draw(out->numbers[slot].n, slot, context))
      return false;
  return true;
}

int prime_search(word *root, const prime_test *test, candidate_source *draw, void *context) {
  batch work = {0};
  int slot = -1;
  while (slot < 0 && draw_batch(&work, test, draw, context))
    slot = first_with_root(root, &work, test);
  wipe(&work, sizeof work);
  return slot;
}

bool is_prime_5_mod_8_var(word *root, const word *n, const prime_test *test) {
  size_t count = WORDS_FOR(test->bits);
  if (n[0] % 8 != 5)
    return false;
  batch work = {0};
  for (unsigned slot = 0; slot < test->lanes; slot++)
    memcpy(work.numbers[slot].n, n, count * sizeof *n);
  return first_with_root(root, &work, test) == 0 && passes_lucas_test_var(n, count);
}
