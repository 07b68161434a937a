/* A residue mod D2 is its low bits, and one mod D3 is a remainder from integer/divide.c. */
#include "quaternion/residue.h"

#include "integer/divide.h"
#include "integer/inverse.h"
#include "quaternion_constants.h"

const residue torsion_order[2] = TORSION_ORDERS;
static const divisor d3_divisor = D3_DIVISOR;

void residue_reduce(residue *out, const word *a, size_t n, torsion mod) {
  if (mod == MOD_D3) {
    words_divide(NULL, out->words, a, n, &d3_divisor);
    return;
  }
  UNROLLED (size_t i = 0; i < RESIDUE_WORDS; i++) {
    out->words[i] = i < n && i <= D2_EXPONENT / 64 ? a[i] : 0;
  }
  out->words[D2_EXPONENT / 64] %= (word)1 << (D2_EXPONENT % 64);
}

void residue_add(residue *out, const residue *a, const residue *b, torsion mod) {
  word sum[RESIDUE_WORDS + 1];
  sum[RESIDUE_WORDS] = words_add(sum, a->words, b->words, RESIDUE_WORDS);
  residue_reduce(out, sum, RESIDUE_WORDS + 1, mod);
}

void residue_sub(residue *out, const residue *a, const residue *b, torsion mod) {
  residue opposite;
  residue_reduce(&opposite, b->words, RESIDUE_WORDS, mod);
  words_sub(opposite.words, torsion_order[mod].words, opposite.words, RESIDUE_WORDS);
  residue_add(out, a, &opposite, mod);
}

void residue_negate(residue *out, const residue *a, torsion mod) {
  residue_sub(out, &(residue){{0}}, a, mod);
}

enum { PRODUCT_WORDS = 2 * RESIDUE_WORDS };

static void multiply(word product[PRODUCT_WORDS], const residue *a, const residue *b) {
  words_mul_fixed(product, PRODUCT_WORDS, a->words, b->words, RESIDUE_WORDS);
}

void residue_mul(residue *out, const residue *a, const residue *b, torsion mod) {
  word product[PRODUCT_WORDS];
  multiply(product, a, b);
  residue_reduce(out, product, PRODUCT_WORDS, mod);
}

void residue_dot(residue *out, const residue *a, const residue *b, size_t count, torsion mod) {
  word sum[PRODUCT_WORDS + 1] = {0}, product[PRODUCT_WORDS];
  for (size_t i = 0; i < count; i++) {
    multiply(product, &a[i], &b[i]);
    sum[PRODUCT_WORDS] += words_add(sum, sum, product, PRODUCT_WORDS);
  }
  residue_reduce(out, sum, PRODUCT_WORDS + 1, mod);
}

mask residue_is_unit(const residue *a, torsion mod) {
  return mod == MOD_D2 ? words_bit(a->words, 0) : ~mask_is_zero(words_mod_3(a->words, RESIDUE_WORDS));
}

void residue_invert(residue *out, const residue *a, torsion mod) {
  if (mod == MOD_D2) {
    words_invert_dyadic(out->words, a->words, RESIDUE_WORDS);
    residue_reduce(out, out->words, RESIDUE_WORDS, mod);
  } else {
    residue_reduce(out, a->words, RESIDUE_WORDS, mod);
    words_invert(out->words, out->words, torsion_order[mod].words, D3_BITS);
  }
}

void matrix_apply(residue out[2], const matrix *a, const residue vector[2], torsion mod) {
  residue image[2];
  for (size_t row = 0; row < 2; row++)
    residue_dot(&image[row], a->at[row], vector, 2, mod);
  out[0] = image[0];
  out[1] = image[1];
}

void matrix_mul(matrix *out, const matrix *a, const matrix *b, torsion mod) {
  residue columns[2][2] = {{b->at[0][0], b->at[1][0]}, {b->at[0][1], b->at[1][1]}};
  for (size_t i = 0; i < 2; i++)
    matrix_apply(columns[i], a, columns[i], mod);
  *out = (matrix){{{columns[0][0], columns[1][0]}, {columns[0][1], columns[1][1]}}};
}

void matrix_scale(matrix *out, const matrix *a, const residue *factor, torsion mod) {
  residue kept = *factor;
  for (size_t row = 0; row < 2; row++)
    for (size_t column = 0; column < 2; column++)
      residue_mul(&out->at[row][column], &a->at[row][column], &kept, mod);
}

void matrix_determinant(residue *out, const matrix *a, torsion mod) {
  residue falling, rising; /* the products along the two diagonals */
  residue_mul(&falling, &a->at[0][0], &a->at[1][1], mod);
  residue_mul(&rising, &a->at[1][0], &a->at[0][1], mod);
  residue_sub(out, &falling, &rising, mod);
}

void matrix_adjugate(matrix *out, const matrix *a, torsion mod) {
  matrix result;
  for (size_t i = 0; i < 2; i++) {
    residue_reduce(&result.at[i][i], a->at[1 - i][1 - i].words, RESIDUE_WORDS, mod);
    residue_negate(&result.at[i][1 - i], &a->at[i][1 - i], mod);
  }
  *out = result;
}

void matrix_invert(matrix *out, const matrix *a, torsion mod) {
  residue factor;
  matrix_determinant(&factor, a, mod);
  residue_invert(&factor, &factor, mod);
  matrix_adjugate(out, a, mod);
  matrix_scale(out, out, &factor, mod);
}
