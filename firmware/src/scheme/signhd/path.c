/* The work on curves behind a key or a token: lines 1 to 9 of [PiSignHD, §5.2, Algorithm 3]. The paper's double path
   walks gamma from both ends, and this one stops in the middle (docs/signhd-security.md). */
#include "scheme/signhd/path.h"

#include "curve/comb.h"
#include "curve/logarithm.h"
#include "curve/normalise.h"
#include "curve/pairing.h"
#include "isogeny/walk.h"
#include "scheme/signhd/cofactor.h"
#include "scheme/signhd/torsion.h"
#include "scheme/signhd/transcript.h"
#include "start_curve.h"

/* P + scalar*Q in the fixed basis of E0, for u and for v. Inlined, the table would stay on the stack for the walks. */
__attribute__((noinline)) static void start_kernels(xpoint out[2][2], const path_plan *plan) {
  static const comb_constant combs[2] = START_COMBS;
  comb table;
  for (torsion mod = MOD_D2; mod <= MOD_D3; mod++) {
    comb_load(&table, &combs[mod], mod == MOD_D2 ? PRIME_E2 : THREE_TORSION_BITS);
    comb_combine(&out[0][mod], &table, plan->kernel[mod].words);
    comb_combine(&out[1][mod], &table, plan->conjugate_kernel[mod].words);
  }
}

/* Walks u (half 0) or v (half 1) to the curve with the coefficient `end`, and takes the first `count` images along. */
static void walk_half(fp2 *end, xpoint *const images[2], size_t count, xpoint kernels[2], const path_plan *plan,
                      size_t half) {
  xpoint *const carried[] = {&kernels[MOD_D3], &kernels[MOD_D2], images[MOD_D2], images[MOD_D3]};
  curve e;
  fp2_set_zero(end);
  curve_from_coefficient(&e, end);
  if (plan->with_cofactor)
    cofactor_walk(&e, plan->cofactor_kernels[half], carried, count + 2);
  isogeny_walk(&e, &kernels[MOD_D3], 3, PRIME_E3, carried + 1, count + 1);
  isogeny_walk(&e, &kernels[MOD_D2], 2, PRIME_E2, carried + 2, count);
  curve_coefficient(end, &e);
}

static void load_probes(xpoint *const out[2], carried_points carried) {
  static const fp2_constant probes[2] = START_PROBES, sum = START_SUM_PROBE;
  fp2_load(&out[MOD_D2]->x, carried == CARRY_SUM ? &sum : &probes[MOD_D2]);
  fp2_load(&out[MOD_D3]->x, &probes[MOD_D3]);
  for (torsion mod = MOD_D2; mod <= MOD_D3; mod++)
    fp2_set_one(&out[mod]->z);
}

void path_walk(double_path *path, carried_points carried) {
  size_t count = carried == CARRY_BOTH ? 2 : 1;
  xpoint kernels[2][2];
  xpoint *const images[2][2] = {{&path->images[MOD_D2][0], &path->images[MOD_D3][0]},
                                {&path->images[MOD_D2][1], &path->images[MOD_D3][1]}};
  fp2 ends[2], least;
  start_kernels(kernels, &path->plan);
  for (size_t half = 0; half < 2; half++) {
    load_probes(images[half], carried);
    walk_half(&ends[half], images[half], count, kernels[half], &path->plan, half);
  }

  /* The halves end on one curve, but each in a model of its own, where (0, 0) is in the kernel of that half's dual.
     Those are different points, because the two kernels contain u(Q) and v(Q), which are a basis. */
  curve_least_from_two_models(&least, ends);
  for (size_t half = 0; half < 2; half++)
    curve_change_model(images[half], count, &ends[half], &least);
  curve_from_coefficient(&path->end, &least);
  path->linked = false;
  wipe(kernels, sizeof kernels);
}

/* The logarithm of a pairing of u(Q) and v(Q), from that of P and Q on E0. Since v's dual after u is gamma, it gains
   the factor gamma[0][1], and the link's degree. */
static void pairing_of_images(residue *out, const residue *start, const double_path *path, torsion mod) {
  residue_mul(out, start, &path->plan.action[mod].at[0][1], mod);
  if (path->linked)
    residue_mul(out, out, &torsion_order[MOD_D3], mod);
  torsion_reduce(out, mod);
}

/* Each image was lifted from its x-coordinate with a sign of its own. Their pairing tells whether the signs agree: it
   is then the one that gamma predicts, and otherwise its inverse. Returns whether it is either. */
static mask compare_signs(mask *opposite, const fp2 *pairing, const residue *start, const double_path *path,
                          torsion mod) {
  residue expected;
  fp2 value;
  pairing_of_images(&expected, start, path, mod);
  inverse_power(&value, expected.words, RESIDUE_WORDS, torsion_group_of(mod));
  *opposite = fp2_equal(&value, pairing);
  fp2_conjugate(&value, &value); /* the inverse of a root of unity */
  wipe(&expected, sizeof expected);
  return *opposite | fp2_equal(&value, pairing);
}

/* Sets row k of `out` to the logarithms of with_u[k] and with_v[k], for k < count. If the images were lifted with
   opposite signs, it negates the second's. */
static void take_logarithms(matrix *out, const fp2 *with_u, const fp2 *with_v, size_t count, mask opposite,
                            torsion mod) {
  for (size_t k = 0; k < count; k++) {
    logarithm(out->at[k][0].words, RESIDUE_WORDS, &with_u[k], torsion_group_of(mod));
    logarithm(out->at[k][1].words, RESIDUE_WORDS, &with_v[k], torsion_group_of(mod));
    residue_negate_if(&out->at[k][1], opposite, mod);
  }
}

/* Sets row k of `out` to the logarithms of the Tate pairings of u(Q) and of v(Q) with points[k], for k < count <= 2. */
static bool pair_images(matrix *out, const double_path *path, torsion mod, const affine_point *points, size_t count) {
  static const residue start_pairings[2] = START_TATE_PAIRINGS;
  const torsion_group *group = torsion_group_of(mod);
  xpoint xs[2] = {path->images[mod][0], path->images[mod][1]};
  affine_point images[2], others[3] = {points[0], points[count - 1]};
  fp2 pairings[2][3];
  torsion_lift(images, xs, 2, &path->end);
  others[count] = images[1]; /* u(Q)'s ladder also pairs it with v(Q) */
  tate_pairings(pairings[0], &images[0], others, count + 1, group, &path->end);
  tate_pairings(pairings[1], &images[1], others, count, group, &path->end);

  mask opposite, consistent = compare_signs(&opposite, &pairings[0][count], &start_pairings[mod], path, mod);
  take_logarithms(out, pairings[0], pairings[1], count, opposite, mod);
  wipe(pairings, sizeof pairings);
  wipe(images, sizeof images);
  return reveal(consistent); /* true but for a fault */
}

/* The points that project to the canonical basis mod D2, but for the sign of the second. */
static bool find_two_generators(affine_point out[2], const curve *e) {
  two_generators found;
  if (!basis_two_search(&found, e))
    return false;
  basis_two_lift(out, &found, e);
  return true;
}

/* The images' coordinates, from the logarithms of their pairings with the points of the basis. */
static void coordinates_from_pairings(matrix *out, const matrix *pairings, const double_path *path, torsion mod) {
  static const residue start_pairings[2] = START_WEIL_PAIRINGS;

  /* With m the logarithm of e(P, Q), the point aP + bQ pairs to -bm with P and to am with Q. */
  for (size_t column = 0; column < 2; column++) {
    out->at[0][column] = pairings->at[1][column];
    residue_negate(&out->at[1][column], &pairings->at[0][column], mod);
  }
  if (mod == MOD_D2) {
    /* These are the coordinates times m, so their determinant is m^2 times the true one. The images' Weil pairing is
       m times the true one, so the quotient is 1/m. */
    residue inverse_m, determinant;
    pairing_of_images(&inverse_m, &start_pairings[mod], path, mod);
    matrix_determinant(&determinant, out, mod);
    residue_invert(&determinant, &determinant, mod);
    residue_mul(&inverse_m, &inverse_m, &determinant, mod);
    matrix_scale(out, out, &inverse_m, mod);
    for (size_t column = 0; column < 2; column++) /* The canonical Q makes m = 1 mod 4. */
      residue_negate_if(&out->at[1][column], words_bit(inverse_m.words, 1), mod);
  }
}

bool path_coordinates(matrix *out, const double_path *path) {
  affine_point generators[2];
  matrix pairings;
  if (!find_two_generators(generators, &path->end) || !pair_images(&pairings, path, MOD_D2, generators, 2))
    return false;
  coordinates_from_pairings(out, &pairings, path, MOD_D2);
  wipe(&pairings, sizeof pairings);
  return true;
}

/* A key needs both kinds of torsion on one curve, so its images can stay summed. That saves a push in every step of the
   walks, and two square roots. One sign then serves both kinds, so only the cheaper pairing has to find it. */
bool path_key_coordinates(matrix out[2], const double_path *path) {
  static const residue start_pairing = START_SUM_PAIRING;
  enum { THREE_BASIS = 0, TWO_GENERATORS = 2, V_IMAGE = 4, OTHERS }; /* where each starts, among the others */
  affine_point images[2], others[OTHERS];
  if (!basis_three_search(&others[THREE_BASIS], &path->end, KNOWN_SUPERSINGULAR) ||
      !find_two_generators(&others[TWO_GENERATORS], &path->end))
    return false;

  xpoint xs[2] = {path->images[MOD_D2][0], path->images[MOD_D2][1]};
  fp2 pairings[2][OTHERS];
  torsion_lift(images, xs, 2, &path->end);
  others[V_IMAGE] = images[1];
  tate_pairings_mixed(pairings[0], &images[0], others, TWO_GENERATORS, OTHERS, &path->end);
  tate_pairings_mixed(pairings[1], &images[1], others, TWO_GENERATORS, V_IMAGE, &path->end);

  matrix logarithms;
  mask opposite, consistent = compare_signs(&opposite, &pairings[0][V_IMAGE], &start_pairing, path, MOD_D2);
  for (torsion mod = MOD_D2; mod <= MOD_D3; mod++) {
    size_t first = mod == MOD_D2 ? TWO_GENERATORS : THREE_BASIS;
    take_logarithms(&logarithms, &pairings[0][first], &pairings[1][first], 2, opposite, mod);
    coordinates_from_pairings(&out[mod], &logarithms, path, mod);
  }
  wipe(&logarithms, sizeof logarithms);
  wipe(pairings, sizeof pairings);
  wipe(others, sizeof others);
  wipe(images, sizeof images);
  wipe(xs, sizeof xs);
  return reveal(consistent); /* true but for a fault */
}

bool path_link(double_path *path, residue kernel[2], xpoint *back, const uint8_t *salt) {
  multiple_stack generator;
  affine_point source;
  matrix pairings;
  if (!link_kernel(&generator, &source.x, salt, &path->end))
    return false;
  torsion_lift_x(&source, &source.x, &path->end);
  if (!pair_images(&pairings, path, MOD_D3, &source, 1))
    return false;

  /* Up to a factor, a*u(Q) + b*v(Q) pairs to b with u(Q) and to -a with v(Q). */
  residue_negate(&kernel[0], &pairings.at[0][1], MOD_D3);
  kernel[1] = pairings.at[0][0];
  wipe(&pairings, sizeof pairings);

  /* The image of any point outside the link's kernel, mod 3, generates the dual's kernel. */
  if (back)
    xpoint_select(back, residue_is_unit(&kernel[1], MOD_D3), &path->images[MOD_D3][0], &path->images[MOD_D3][1]);
  xpoint *const carried[] = {&path->images[MOD_D2][0], &path->images[MOD_D2][1], back};
  isogeny_walk_from_multiples(&path->end, &generator, 3, carried, back ? 3 : 2);
  curve_normalise(&path->end);
  path->linked = true;
  return true;
}
