/* The searches go through small candidates in a fixed order. Every reveal() here decides whether one is rejected. */
#include "curve/basis.h"

#include "curve/multiply.h"
#include "curve/pairing.h"

/* With t = k + i, the candidates are x = -A/(1 + t^2) and t^2*x, which sum to -A. So x^2 + Ax + 1 has the same value at
   both, ((1 + t^2)^2 - (At)^2)/(1 + t^2)^2, and the two lie on the curve together, with y-coordinates in the ratio t.

   A point is outside 2E if its x is not a square. Then y^2 = x(x^2 + Ax + 1) is a square just when that value is not
   one either. The two points then also differ in E/2E. */
bool basis_two_search(two_generators *out, const curve *e) {
  static const word square_denominators[] = SEARCH_SQUARE_DENOMINATORS; /* bit k - 1: whether 1 + t^2 is a square */
  fp2 a, denominator, sum, difference, quadric, a_over_denominator;
  curve_coefficient(&a, e);
  mask a_is_square = fp2_is_square(&a);
  for (int32_t k = 1; k <= 2 * SEARCH_LIMIT; k++) {
    mask x_is_not_square = a_is_square ^ words_bit(square_denominators, (size_t)k - 1);
    if (!reveal(x_is_not_square))
      continue;
    fp2_set_small(&out->y_ratio, k, 1);
    fp2_set_small(&denominator, k * k, 2 * k);
    fp2_mul(&sum, &a, &out->y_ratio);
    fp2_add_sub(&sum, &difference, &denominator, &sum);
    fp2_mul(&quadric, &sum, &difference); /* x^2 + Ax + 1, up to a square */
    if (reveal(fp2_is_square(&quadric)))
      continue;
    fp2_invert(&a_over_denominator, &denominator);
    fp2_mul(&a_over_denominator, &a_over_denominator, &a);
    fp2_neg(&out->x[0], &a_over_denominator);
    fp2_sub(&out->x[1], &a_over_denominator, &a);
    fp2_reduce(&out->x[1], &out->x[1]);
    return true;
  }
  return false;
}

void basis_two_lift(affine_point out[2], const two_generators *found, const curve *e) {
  fp2 a;
  curve_coefficient(&a, e);
  affine_lift(&out[0], &found->x[0], &a);
  out[1].x = found->x[1];
  fp2_mul(&out[1].y, &out[0].y, &found->y_ratio);
}

void xbasis_from_points(xbasis *out, const affine_point points[2], const curve *e) {
  fp2 a;
  curve_coefficient(&a, e);
  xpoint_from_x(&out->p, &points[0].x);
  xpoint_from_x(&out->q, &points[1].x);
  affine_difference(&out->difference, &points[0], &points[1], &a);
}

/* Counts x up by one. Returns whether the curve has a point there, which it sets. */
static bool next_point(xpoint *point, fp2 *x, const curve *e) {
  fp2 one;
  fp2_set_one(&one);
  fp2_add(x, x, &one);
  fp2_reduce(x, x);
  xpoint_from_x(point, x);
  return reveal(curve_contains(e, point));
}

/* Passes over a projection whose multiple of order 3 is the identity, or is `avoid` where that is given. */
static bool three_search(multiple_stack *found, fp2 *x, const xpoint *avoid, const curve *e) {
  for (unsigned tries = 0; tries < SEARCH_LIMIT; tries++) {
    xpoint point;
    if (!next_point(&point, x, e))
      continue;
    group_project(&point, &point, 3, PRIME_E3, e);
    multiples_start(found, &point, PRIME_E3);
    const xpoint *lowest = multiples_descend(found, 3, e);
    if (reveal(fp2_is_zero(&lowest->z) | (avoid ? xpoint_equal(lowest, avoid) : 0)))
      continue;
    return reveal(xpoint_has_order(lowest, 3, 1, e)); /* true on every curve that is secret */
  }
  return false;
}

bool point_three_search(multiple_stack *found, fp2 *x, const curve *e) {
  return three_search(found, x, NULL, e);
}

/* The same search on a curve that is known to be supersingular. No order needs a proof there, so a pairing can say
   which points to pass over, before any is projected. */
static bool three_search_by_pairing(xpoint *found, fp2 *x, const xpoint *avoid, const curve *e) {
  for (unsigned tries = 0; tries < SEARCH_LIMIT; tries++) {
    if (next_point(found, x, e) && !reveal(pairs_trivially_mod_3(avoid, x, e))) {
      group_project(found, found, 3, PRIME_E3, e);
      return true;
    }
  }
  return false;
}

/* Two points of full order are a basis just when their multiples of order 3 generate different groups. */
bool basis_three_search(affine_point out[2], const curve *e, curve_trust trust) {
  multiple_stack found;
  fp2 x, a;
  fp2_set_small(&x, 0, 1);
  if (!point_three_search(&found, &x, e))
    return false;
  xpoint first = found.points[0], lowest = found.points[found.count - 1], *second = &found.points[0];
  if (trust == KNOWN_SUPERSINGULAR ? !three_search_by_pairing(second, &x, &lowest, e)
                                   : !three_search(&found, &x, &lowest, e))
    return false;
  xpoints_normalise((xpoint *[]){&first, second}, 2);
  curve_coefficient(&a, e);
  affine_lift(&out[0], &first.x, &a);
  affine_lift(&out[1], &second->x, &a);
  return true;
}
