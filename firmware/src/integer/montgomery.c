/* The squaring of montgomery.h, a column at a time, for any size. */
#include "integer/montgomery.h"

/* Adds the terms a[i]*b[column - i], for `from` <= i < `to`. */
static inline sum_pair add_terms(sum_pair sum, const limb_pair *a, const limb_pair *b, int column, int from, int to) {
#pragma GCC unroll 4
  for (int i = from; i < to; i++)
    sum = PAIR_MUL_ADD(sum, a[i], b[column - i]);
  return sum;
}

void montgomery_square_long(montgomery_lanes *lanes, size_t bits) {
  const int limbs = (int)MONTGOMERY_LIMBS(bits), last = limbs - 1;
  for (int i = 0; i < limbs; i++)
    lanes->doubled[i] = lanes->value[i] + lanes->value[i];

  sum_pair sum = {0};
  for (int column = 0; column < 2 * limbs; column++) {
    const bool high = column >= limbs;
    sum = add_terms(sum, lanes->doubled, lanes->value, column, high ? column - last : 0, (column + 1) / 2);
    if (column % 2 == 0)
      sum = PAIR_MUL_ADD(sum, lanes->value[column / 2], lanes->value[column / 2]);
    sum = add_terms(sum, lanes->quotient, lanes->multiple, column - 1, high ? column - limbs : 0, high ? last : column);
    if (high && column - last < limbs)
      sum = PAIR_MUL_ADD(sum, lanes->quotient[last], lanes->modulus[column - last]);
    sum = montgomery_finish_column(lanes, column, sum, bits);
  }
}
