#include "quaternion/degree.h"

#include "integer/divide.h"
#include "integer/squares.h"
#include "integer/window.h"
#include "quaternion/prime_tests.h"

mask degree_in_range(const word *q, size_t n) {
  /* The four bits below 2^e are not all zero, and all bits from 2^e up are. */
  word top_four = words_window(q, n, DEGREE_BITS - 4, 4), excess = q[DEGREE_BITS / 64] >> (DEGREE_BITS % 64);
  for (size_t i = DEGREE_BITS / 64 + 1; i < n; i++)
    excess |= q[i];
  return ~mask_is_zero(top_four) & mask_is_zero(excess);
}

void degree_complement(word out[DEGREE_WORDS], const word q[DEGREE_WORDS]) {
  word power[DEGREE_WORDS] = {[DEGREE_BITS / 64] = (word)1 << (DEGREE_BITS % 64)};
  words_sub(out, power, q, DEGREE_WORDS);
}

bool degree_is_allowed_var(const word q[DEGREE_WORDS]) {
  word below[DEGREE_WORDS] = {1}; /* q - 1, which is in range too unless q = 2^(e-4) */
  words_sub(below, q, below, DEGREE_WORDS);
  return degree_in_range(q, DEGREE_WORDS) && degree_in_range(below, DEGREE_WORDS) && words_mod_3(q, DEGREE_WORDS) != 0;
}

bool degree_split_var(word a1[DEGREE_WORDS], word a2[DEGREE_WORDS], const word q[DEGREE_WORDS]) {
  word n[DEGREE_WORDS], root[DEGREE_WORDS];
  degree_complement(n, q);
  if (words_bit_length(q, DEGREE_WORDS) > DEGREE_BITS || !is_prime_5_mod_8_var(root, n, &degree_prime_test))
    return false;
  two_squares(a1, a2, n, root, DEGREE_BITS);

  /* Soundness rests on this equation, so it is checked and does not depend on how the squares were found. */
  word sum[2 * DEGREE_WORDS], square[2 * DEGREE_WORDS];
  words_mul(sum, a1, DEGREE_WORDS, a1, DEGREE_WORDS);
  words_mul(square, a2, DEGREE_WORDS, a2, DEGREE_WORDS);
  return !words_add(sum, sum, square, 2 * DEGREE_WORDS) && words_is_zero(sum + DEGREE_WORDS, DEGREE_WORDS) &&
         words_equal(sum, n, DEGREE_WORDS);
}
