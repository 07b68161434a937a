/* Cornacchia's algorithm writes a prime n as a sum of two squares: it runs Euclid's algorithm on n and a square root
   of -1, and stops at the first two remainders below sqrt(n). Here both n and the number of divisions are secret, so
   Euclid's algorithm is cut into steps of equal cost, and idles once it has arrived. */
#include "integer/squares.h"

#include "base/contract.h"

#include <string.h>

enum { MAX_WORDS = WORDS_FOR(SQUARES_MAX_BITS) };

void words_square_root(word *out, const word *a, size_t bits) {
  CONTRACT(bits <= SQUARES_MAX_BITS);
  size_t n = WORDS_FOR(bits);
  word rest[MAX_WORDS], root[MAX_WORDS] = {0}, smaller[MAX_WORDS];
  memcpy(rest, a, n * sizeof *a);

  /* Digit by digit. `root` holds the digits so far, times 2^(position + 2), so the words below it stay as they are. */
  for (size_t position = (bits + 1) / 2 * 2; position > 0;) {
    position -= 2;
    size_t low = position / 64;
    word bit = (word)1 << (position % 64);
    root[low] |= bit;
    mask fits = ~mask_from_bit(words_sub(smaller, rest + low, root + low, n - low));
    words_select(rest + low, fits, smaller, rest + low, n - low);
    root[low] ^= bit;
    words_shift_right(root + low, root + low, 1, n - low);
    root[low] |= fits & bit;
  }
  memcpy(out, root, n * sizeof *out);
}

/* Euclid's algorithm on (a, b), one quotient bit a step. Between divisions, shift is 0 and a > b. */
typedef struct {
  word a[MAX_WORDS], b[MAX_WORDS + 1]; /* b is the divisor times 2^shift */
  word shift;
  mask dividing;
} euclid;

/* Doubles b while it fits; then subtracts and halves it; then swaps. A quotient of k + 1 bits takes 2k + 1 steps.
   Does nothing between divisions once a <= limit. */
static void euclid_step(euclid *state, const word *limit, size_t n) {
  /* Three borrows: whether a < b, whether a - b < b, and whether limit < a. */
  word difference[MAX_WORDS], below_b = 0, below_twice = 0, above_limit = 0;
  for (size_t i = 0; i < n; i++) {
    difference[i] = word_sub(&below_b, state->a[i], state->b[i]);
    word_sub(&below_twice, difference[i], state->b[i]);
    word_sub(&above_limit, limit[i], state->a[i]);
  }
  mask unshifted = mask_is_zero(state->shift);
  mask active = mask_from_bit(above_limit) | state->dividing;
  mask grow = active & ~mask_from_bit(below_b | below_twice);
  mask subtract = active & ~grow & ~mask_from_bit(below_b);
  mask shrink = ~grow & ~unshifted;
  mask swap = active & ~grow & unshifted;

  word previous = 0;
  for (size_t i = 0; i < n; i++) {
    word a = mask_select(subtract, difference[i], state->a[i]), b = state->b[i];
    word doubled = b << 1 | previous >> 63, halved = b >> 1 | state->b[i + 1] << 63;
    state->a[i] = mask_select(swap, b, a);
    state->b[i] = (grow & doubled) | (shrink & halved) | (swap & a) | (~active & b);
    previous = b;
  }
  state->shift += shrink - grow; /* a mask is -1 */
  state->dividing = active & ~swap;
}

void two_squares(word *odd, word *even, const word *n, const word *root, size_t bits) {
  size_t count = WORDS_FOR(bits);
  word limit[MAX_WORDS];
  words_square_root(limit, n, bits);

  /* The answer is the first two remainders below sqrt(n), and the larger is above sqrt(n/2). Two divisions whose
     quotients have k + 2 bits between them take 2k + 2 steps, and divide a by at least 2^k + 1. That is at most 2.6
     steps for each bit removed, at k = 2. A last division on its own may take one more. */
  euclid state = {0};
  memcpy(state.a, n, count * sizeof *n);
  memcpy(state.b, root, count * sizeof *root);
  for (size_t step = 0; step < 13 * (bits + 1) / 10 + 2; step++)
    euclid_step(&state, limit, count);
  CONTRACT(!state.dividing && !words_less(limit, state.a, count));

  words_swap_if(words_bit(state.b, 0), state.a, state.b, count);
  memcpy(odd, state.a, count * sizeof *odd);
  memcpy(even, state.b, count * sizeof *even);
  wipe(&state, sizeof state);
}
