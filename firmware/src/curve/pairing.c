/* The cubical ladder of [Cubical pairings].

   Montgomery's ladder for [N]P and Q + [N]P uses only (x : z), but it yields one particular pair (x, z), and not just
   their ratio. When [N]P is the identity, the first is a multiple of (1, 0) and the second a multiple of (x(Q), 1). The
   ratio of those two factors, the *monodromy*, is the square of the unreduced Tate pairing. For an even N, the ladder
   stops at N/2 and adds the point of order 2 that it has reached by a linear map, which gives the pairing itself. */
#include "curve/pairing.h"

#include "base/bytes.h"
#include "base/contract.h"
#include "curve/multiply.h"

/* In the ladder, the scaling of (x : z) matters. Doubling on an affine curve keeps it exactly, and xpoint_add_inverted
   up to a factor of 4, which cancels. */
typedef struct {
  size_t count;
  xpoint low, high, sums[PAIRING_MAX_POINTS]; /* [m]P, [m + 1]P, and each Q + [m]P */
  fp2 inverses[2 * PAIRING_MAX_POINTS + 1];   /* 1/x of the differences: P, then each Q and Q - P */
} ladder;

/* Starts at m = 0. */
static void ladder_start(ladder *out, const affine_point *point, const affine_point *others, size_t count,
                         const curve *e) {
  CONTRACT(count <= PAIRING_MAX_POINTS && e->affine);
  fp2 a, xs[COUNT_OF(out->inverses)] = {point->x};
  xpoint gaps[PAIRING_MAX_POINTS];
  curve_coefficient(&a, e);
  out->count = count;
  fp2_set_one(&out->low.x);
  fp2_set_zero(&out->low.z);
  xpoint_from_x(&out->high, &point->x);
  for (size_t k = 0; k < count; k++) {
    xpoint_from_x(&out->sums[k], &others[k].x);
    affine_difference(&gaps[k], &others[k], point, &a);
    xs[2 * k + 1] = others[k].x;
    xs[2 * k + 2] = gaps[k].x;
  }
  fp2_invert_batch(out->inverses, xs, 2 * count + 1);
  for (size_t k = 0; k < count; k++)
    fp2_mul(&out->inverses[2 * k + 2], &out->inverses[2 * k + 2], &gaps[k].z);
}

/* m becomes 2m + bit. `high` is kept only if another bit will be set. */
static void ladder_step(ladder *state, bool bit, bool keep_high, const curve *e) {
  xpoint *doubled = bit ? &state->high : &state->low, *added = bit ? &state->low : &state->high;
  for (size_t k = 0; k < state->count; k++)
    xpoint_add_inverted(&state->sums[k], &state->sums[k], doubled, &state->inverses[2 * k + 1 + bit]);
  if (bit || keep_high)
    xpoint_add_inverted(added, &state->low, &state->high, &state->inverses[0]);
  xpoint_double(doubled, doubled, e);
}

/* Adds a point of order 2 by a linear map, which keeps track of the scaling. */
static void translate(xpoint *point, const xpoint *by) {
  xpoint moved;
  fp2 t;
  fp2_mul(&moved.x, &point->x, &by->x);
  fp2_mul(&t, &point->z, &by->z);
  fp2_sub(&moved.x, &moved.x, &t);
  fp2_reduce(&moved.x, &moved.x);
  fp2_mul(&moved.z, &point->x, &by->z);
  fp2_mul(&t, &point->z, &by->x);
  fp2_sub(&moved.z, &moved.z, &t);
  fp2_reduce(&moved.z, &moved.z);
  xpoint_select(point, fp2_is_zero(&by->x), &(xpoint){point->z, point->x}, &moved);
}

/* The unreduced pairings, as fractions: how the scaling of Q + [N]P differs from that of [N]P. The ladder has reached
   m = N or, for N even, m = N/2. */
static void read_monodromies(xpoint *out, const ladder *state, bool even) {
  xpoint identity = state->low;
  if (even)
    translate(&identity, &state->low);
  for (size_t k = 0; k < state->count; k++) {
    xpoint sum = state->sums[k];
    if (even)
      translate(&sum, &state->low);
    out[k] = (xpoint){sum.z, identity.x};
  }
}

/* Runs the ladder, and reads its monodromies. For N even, it returns whether the point has order N. */
static mask monodromies(xpoint *out, const affine_point *point, const affine_point *others, size_t count,
                        const torsion_group *group, const curve *e) {
  ladder state;
  xpoint twice;
  ladder_start(&state, point, others, count, e);
  bool even = group->prime == 2;
  for (size_t i = words_bit_length(group->order, FP_WORDS); i-- > even;)
    ladder_step(&state, words_bit(group->order, i), !even, e);
  read_monodromies(out, &state, even);
  xpoint_double(&twice, &state.low, e);
  return ~fp2_is_zero(&state.low.z) & fp2_is_zero(&twice.z);
}

/* Replaces each fraction x/z by its power 1 - p, which has norm 1, with z = 1. That is w/conj(w), for w = x*conj(z). */
static void raise_to_units(xpoint *values, size_t count) {
  xpoint *pointers[PAIRING_MAX_POINTS] = {0};
  for (size_t k = 0; k < count; k++) {
    fp2_conjugate(&values[k].z, &values[k].z);
    fp2_mul(&values[k].x, &values[k].x, &values[k].z);
    fp2_conjugate(&values[k].z, &values[k].x);
    pointers[k] = &values[k];
  }
  xpoints_normalise(pointers, count);
}

void tate_pairings(fp2 *out, const affine_point *point, const affine_point *others, size_t count,
                   const torsion_group *group, const curve *e) {
  xpoint values[PAIRING_MAX_POINTS];
  monodromies(values, point, others, count, group, e);
  raise_to_units(values, count);
  for (size_t k = 0; k < count; k++)
    unit_project(&out[k], &values[k].x, group->prime == 2 ? group->exponent : 0,
                 group->prime == 3 ? group->exponent : 0);
}

#ifdef THREE_TORSION_EXPONENT
/* The ladder for N = D3*2^r reads the bits of D3, and then only doubles. The first others go all the way. From m = D3
   on, it is also the ladder for 2^r and the point [D3]P, and the rest join it there.

   That second ladder starts from a scaling of [D3]P and of each Q + [D3]P that is not the usual one. But each z is a
   square, and the monodromy changes by a power 2^(r - 1) of their ratio, which the final exponent removes. */
void tate_pairings_mixed(fp2 *out, const affine_point *point, const affine_point *others, size_t three_count,
                         size_t count, const curve *e) {
  ladder state;
  ladder_start(&state, point, others, count, e);
  state.count = three_count;
  for (size_t i = THREE_TORSION_BITS; i-- > 0;)
    ladder_step(&state, words_bit(three_torsion.order, i), true, e);

  fp2 a;
  affine_point opposite; /* of [D3]P */
  curve_coefficient(&a, e);
  affine_recover(&opposite, &state.low, &state.high, point, &a);
  fp2_neg(&opposite.y, &opposite.y);
  for (; state.count < count; state.count++)
    affine_difference(&state.sums[state.count], &others[state.count], &opposite, &a);
  for (unsigned i = 1; i < two_torsion.exponent; i++)
    ladder_step(&state, false, false, e);

  xpoint values[PAIRING_MAX_POINTS];
  read_monodromies(values, &state, true);
  raise_to_units(values, count);

  /* The power (p + 1)/N is enough where the other point has the order D3, since its pairing then has that order too. */
  for (size_t k = 0; k < count; k++)
    unit_project(&out[k], &values[k].x, TWO_TORSION_EXPONENT, k < three_count ? THREE_TORSION_EXPONENT : 0);
}
#endif

/* [(p + 1)/3]X is a multiple of the point just when the Tate pairing of order 3 of the point with X is 1. The tangent
   l = y - L(x) meets the curve three times at the point, so that is when w = l(X)/l(-X) is a cube.

   With k the point's x-coordinate, l(X)*l(-X) = L^2 - y^2 = -(x - k)^3. So w + 1/w = 2 - 4n/d for n/d = y^2/(x - k)^3,
   which needs no y. Then w*d = d - 2n + 2*sqrt(n(n - d)), where d is a cube and the other root gives 1/w. An element is
   a cube just when its power (p + 1)/3 lies in Fp. */
mask pairs_trivially_mod_3(const xpoint *point, const fp2 *x, const curve *e) {
  fp2 a, n, d, w, t;
  curve_coefficient(&a, e);
  curve_y_squared(&n, x, &a);
  unit_power(&t, &point->z, 3, 1);
  fp2_mul(&n, &n, &t);
  fp2_mul(&d, x, &point->z);
  fp2_sub(&d, &d, &point->x);
  unit_power(&d, &d, 3, 1);

  fp2_sub(&t, &n, &d);
  fp2_mul(&w, &n, &t);
  fp2_sqrt(&w, &w);
  fp2_sub(&w, &w, &n);
  fp2_add(&w, &w, &w);
  fp2_add(&w, &w, &d);
  fp2_reduce(&w, &w);

  unit_project(&w, &w, 0, 1);
  fp2_conjugate(&t, &w);
  return fp2_equal(&t, &w);
}

mask weil_pairing(fp2 *out, const affine_point basis[2], const torsion_group *group, const curve *e) {
  CONTRACT(group->prime == 2);
  xpoint forward, backward;
  mask exact = monodromies(&forward, &basis[0], &basis[1], 1, group, e);
  exact &= monodromies(&backward, &basis[1], &basis[0], 1, group, e);
  fp2_mul(&forward.x, &forward.x, &backward.z);
  fp2_mul(&forward.z, &forward.z, &backward.x);
  xpoints_normalise((xpoint *[]){&forward}, 1);
  *out = forward.x;
  return exact;
}
