/* A Tate pairing with each point of a basis, and its logarithm, turn a point into coordinates. */
#include "scheme/signhd/torsion.h"

#include "base/contract.h"
#include "curve/logarithm.h"
#include "curve/pairing.h"

_Static_assert(MATRIX_BITS == DEGREE_BITS / 2 + 2 && MATRIX_BITS <= PRIME_E2, "r suits the dimension-4 test");
_Static_assert(2 * MATRIX_BITS >= PRIME_E2 + 2, "a Tate pairing within two_torsion shows a sign");

void torsion_reduce(residue *value, torsion mod) {
  if (mod == MOD_D2) {
    words_shift_left(value->words, value->words, 64 * RESIDUE_WORDS - MATRIX_BITS, RESIDUE_WORDS);
    words_shift_right(value->words, value->words, 64 * RESIDUE_WORDS - MATRIX_BITS, RESIDUE_WORDS);
  }
}

void residue_negate_if(residue *value, mask negate, torsion mod) {
  residue opposite;
  residue_negate(&opposite, value, mod);
  words_select(value->words, negate, opposite.words, value->words, RESIDUE_WORDS);
}

void torsion_lift_x(affine_point *out, const fp2 *x, const curve *e) {
  fp2 a;
  curve_coefficient(&a, e);
  affine_lift(out, x, &a);
}

void torsion_lift(affine_point *out, xpoint *points, size_t count, const curve *e) {
  CONTRACT(count <= NORMALISE_MAX_POINTS);
  xpoint *pointers[NORMALISE_MAX_POINTS] = {0};
  for (size_t k = 0; k < count; k++)
    pointers[k] = &points[k];
  xpoints_normalise(pointers, count);
  for (size_t k = 0; k < count; k++)
    torsion_lift_x(&out[k], &points[k].x, e);
}

/* Up to a factor, aP + bQ pairs to -b with P and to a with Q. */
bool subgroup_describe(subgroup *out, xpoint *generator, const curve *e) {
  affine_point basis[2], point;
  residue pairings[2], divisor;
  if (!basis_three_search(basis, e, KNOWN_SUPERSINGULAR))
    return false;
  torsion_lift(&point, generator, 1, e);
  fp2 values[2];
  tate_pairings(values, &point, basis, 2, &three_torsion, e);
  for (size_t k = 0; k < 2; k++)
    logarithm(pairings[k].words, RESIDUE_WORDS, &values[k], &three_torsion);

  /* The scalar is b/a if a is a unit, and a/b if not. */
  mask swapped = ~residue_is_unit(&pairings[1], MOD_D3);
  words_select(divisor.words, swapped, pairings[0].words, pairings[1].words, RESIDUE_WORDS);
  words_select(out->scalar.words, swapped, pairings[1].words, pairings[0].words, RESIDUE_WORDS);
  residue_invert(&divisor, &divisor, MOD_D3);
  residue_mul(&out->scalar, &out->scalar, &divisor, MOD_D3);
  residue_negate(&out->scalar, &out->scalar, MOD_D3);
  out->swapped = swapped & 1;
  wipe(pairings, sizeof pairings);
  wipe(values, sizeof values);
  return true;
}
