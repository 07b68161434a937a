/* Pairings, logarithms, canonical bases and normal models, on curves a few isogenies away from A = 6. */
#include <unity.h>

#include "curve/logarithm.h"
#include "curve/normalise.h"
#include "curve/pairing.h"
#include "hash/uniform.h"
#include "isogeny/walk.h"
#include "scheme/signhd/torsion.h"
#include "torsion_sample.h"

enum { TRIALS = 4 };

static const torsion_group *const groups[] = {[MOD_D2] = &two_torsion, [MOD_D3] = &three_torsion};

static curve nth_curve(int32_t n) {
  curve e = sample_curve();
  int32_t position = 10 * n;
  xpoint kernel = sample_torsion(&position, 3, 20);
  TEST_ASSERT_TRUE(isogeny_walk(&e, &kernel, 3, 20, NULL, 0) != 0);
  curve_normalise(&e);
  return e;
}

/* p + q by the chord or the tangent, where the sum is not the identity. */
static affine_point sum_of(affine_point p, const affine_point *q, const fp2 *a) {
  fp2 rise, run, one, x;
  fp2_sub(&rise, &p.y, &q->y);
  fp2_sub(&run, &p.x, &q->x);
  if (fp2_is_zero(&run)) { /* (3x^2 + 2Ax + 1)/2y */
    fp2_set_one(&one);
    fp2_add(&rise, &p.x, a);
    fp2_add(&rise, &rise, &rise);
    fp2_add(&rise, &rise, &p.x);
    fp2_reduce(&rise, &rise);
    fp2_mul(&rise, &rise, &p.x);
    fp2_add(&rise, &rise, &one);
    fp2_add(&run, &p.y, &p.y);
  }
  fp2_invert_var(&run, &run);
  fp2_mul(&rise, &rise, &run);
  fp2_sqr(&x, &rise);
  fp2_sub(&x, &x, a);
  fp2_sub(&x, &x, &p.x);
  fp2_sub(&x, &x, &q->x);
  fp2_reduce(&p.x, &x);
  fp2_sub(&x, &q->x, &p.x);
  fp2_mul(&p.y, &x, &rise);
  fp2_sub(&p.y, &p.y, &q->y);
  fp2_reduce(&p.y, &p.y);
  return p;
}

/* [scalar]point with its sign, by doubling and adding. */
static affine_point multiple(const affine_point *point, word scalar, const curve *e) {
  fp2 a;
  affine_point out = *point;
  curve_coefficient(&a, e);
  for (unsigned bit = word_bit_length(scalar) - 1; bit-- > 0;) {
    out = sum_of(out, &out, &a);
    if (scalar >> bit & 1)
      out = sum_of(out, point, &a);
  }
  return out;
}

static affine_point projection(const affine_point *point, const torsion_group *group, const curve *e) {
  affine_point out = multiple(point, PRIME_COFACTOR, e);
  for (word prime = 2; prime <= 3; prime++)
    for (unsigned i = prime == group->prime ? group->exponent : 0; i < full_exponents[prime]; i++)
      out = multiple(&out, prime, e);
  return out;
}

static void assert_logarithm(const word *exponent, const torsion_group *group) {
  fp2 value, inverse;
  word found[FP_WORDS];
  inverse_power(&value, (word[]){1}, 1, group);
  fp2_conjugate(&value, &value);
  fp2_pow_var(&value, &value, exponent, FP_BITS);
  logarithm(found, FP_WORDS, &value, group);
  TEST_ASSERT_EQUAL_MEMORY(exponent, found, sizeof found);
  inverse_power(&inverse, exponent, RESIDUE_WORDS, group);
  fp2_conjugate(&inverse, &inverse);
  TEST_ASSERT_TRUE(fp2_equal(&inverse, &value) != 0);
}

static void logarithms_invert_powers(void) {
  xof random;
  xof_start(&random, "test");
  for (torsion mod = MOD_D2; mod <= MOD_D3; mod++) {
    word exponent[FP_WORDS] = {0}, one[FP_WORDS] = {1};
    assert_logarithm(exponent, groups[mod]);
    assert_logarithm(one, groups[mod]);
    words_sub(exponent, groups[mod]->order, one, FP_WORDS);
    assert_logarithm(exponent, groups[mod]);
    words_shift_right(exponent, groups[mod]->order, 1, FP_WORDS);
    assert_logarithm(exponent, groups[mod]);
    for (int trial = 0; trial < 40; trial++) {
      uniform_below(exponent, groups[mod]->order, FP_WORDS, &random);
      assert_logarithm(exponent, groups[mod]);
    }
  }
}

static void tate_and_weil_pairings_agree_on_the_two_basis(void) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    curve e = nth_curve(trial);
    two_generators found;
    affine_point generators[2];
    fp2 tate, weil;
    residue exponent;
    TEST_ASSERT_TRUE(basis_two_search(&found, &e));
    basis_two_lift(generators, &found, &e);
    affine_point basis[] = {projection(&generators[0], &two_torsion, &e), projection(&generators[1], &two_torsion, &e)};
    TEST_ASSERT_TRUE(weil_pairing(&weil, basis, &two_torsion, &e) != 0);
    tate_pairings(&tate, &basis[0], &generators[1], 1, &two_torsion, &e);
    TEST_ASSERT_TRUE(fp2_equal(&tate, &weil) != 0);
    logarithm(exponent.words, RESIDUE_WORDS, &weil, &two_torsion);
    TEST_ASSERT_EQUAL(1, exponent.words[0] & 1);

    basis[1] = multiple(&basis[1], 2, &e);
    TEST_ASSERT_FALSE(weil_pairing(&weil, basis, &two_torsion, &e) != 0);
    TEST_ASSERT_FALSE(weil_pairing(&weil, generators, &two_torsion, &e) != 0);
  }
}

/* The logarithm of each of two roots. */
static void logarithms_of(residue out[2], const fp2 values[2], const torsion_group *group) {
  for (size_t k = 0; k < 2; k++)
    logarithm(out[k].words, RESIDUE_WORDS, &values[k], group);
}

static void one_ladder_gives_the_pairings_of_both_groups(void) {
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    curve e = nth_curve(trial);
    two_generators found;
    affine_point others[4];
    fp2 a, mixed[4], apart[4];
    curve_coefficient(&a, &e);
    TEST_ASSERT_TRUE(basis_three_search(others, &e, ANY_CURVE) && basis_two_search(&found, &e));
    basis_two_lift(&others[2], &found, &e);
    affine_point three = sum_of(others[0], &others[1], &a), two = projection(&others[2], &two_torsion, &e);
    affine_point point = sum_of(two, &three, &a);
    tate_pairings_mixed(mixed, &point, others, 2, 4, &e);

    for (unsigned i = 0; i < PRIME_E3; i++)
      two = multiple(&two, 3, &e);
    tate_pairings(&apart[0], &three, &others[0], 2, &three_torsion, &e);
    tate_pairings(&apart[2], &two, &others[2], 2, &two_torsion, &e);
    TEST_ASSERT_TRUE((fp2_equal(&mixed[2], &apart[2]) & fp2_equal(&mixed[3], &apart[3])) != 0);

    /* Mod D3 they agree up to a unit. */
    residue left[2], right[2];
    logarithms_of(left, mixed, &three_torsion);
    logarithms_of(right, apart, &three_torsion);
    TEST_ASSERT_TRUE(residue_is_unit(&left[0], MOD_D3) != 0);
    residue_mul(&left[0], &left[0], &right[1], MOD_D3);
    residue_mul(&left[1], &left[1], &right[0], MOD_D3);
    TEST_ASSERT_EQUAL_MEMORY(&left[0], &left[1], sizeof(residue));
  }
}

static void subgroups_come_back_as_their_scalars(void) {
  xof random;
  xof_start(&random, "test");
  for (int32_t trial = 0; trial < TRIALS; trial++) {
    curve e = nth_curve(trial);
    affine_point points[2];
    xbasis basis;
    xpoint generator;
    subgroup chosen = {.swapped = trial & 1}, found;
    TEST_ASSERT_TRUE(basis_three_search(points, &e, ANY_CURVE));
    xbasis_from_points(&basis, points, &e);
    TEST_ASSERT_TRUE(xbasis_is_basis(&basis, 3, PRIME_E3, &e) != 0);
    uniform_below(chosen.scalar.words, three_torsion.order, RESIDUE_WORDS, &random);
    residue_mul(&chosen.scalar, &chosen.scalar, &(residue){{chosen.swapped ? 3 : 1}}, MOD_D3);
    xpoint_swap(mask_from_bit(chosen.swapped), &basis.p, &basis.q);
    xbasis_combine(&generator, &basis, chosen.scalar.words, THREE_TORSION_BITS, &e);
    xpoint_mul(&generator, &generator, (word[]){1000003}, 20, &e);
    TEST_ASSERT_TRUE(subgroup_describe(&found, &generator, &e));
    TEST_ASSERT_EQUAL(chosen.swapped, found.swapped);
    TEST_ASSERT_EQUAL_MEMORY(&chosen.scalar, &found.scalar, sizeof(residue));
  }
}

static void a_pairing_passes_over_the_same_points_as_their_multiples_do(void) {
  for (int32_t trial = 0; trial < 3 * TRIALS; trial++) {
    curve e = nth_curve(trial);
    affine_point proved[2], trusted[2];
    TEST_ASSERT_TRUE(basis_three_search(proved, &e, ANY_CURVE) && basis_three_search(trusted, &e, KNOWN_SUPERSINGULAR));
    for (size_t k = 0; k < 2; k++)
      TEST_ASSERT_TRUE((fp2_equal(&proved[k].x, &trusted[k].x) & fp2_equal(&proved[k].y, &trusted[k].y)) != 0);
  }
}

static void a_pairing_is_trivial_just_where_the_multiples_are_dependent(void) {
  curve e = nth_curve(0);
  multiple_stack found;
  fp2 x;
  fp2_set_small(&x, 0, 1);
  TEST_ASSERT_TRUE(point_three_search(&found, &x, &e));
  const xpoint *lowest = &found.points[found.count - 1];
  unsigned identities = 0, multiples = 0, others = 0;
  for (int32_t k = 0; identities == 0 || multiples == 0 || others < 4; k++) {
    xpoint point;
    fp2_set_small(&x, k, 2);
    xpoint_from_x(&point, &x);
    if (!curve_contains(&e, &point))
      continue;
    group_project(&point, &point, 3, 1, &e);
    bool is_identity = fp2_is_zero(&point.z), is_multiple = !is_identity && xpoint_equal(&point, lowest);
    TEST_ASSERT_EQUAL(is_identity || is_multiple, pairs_trivially_mod_3(lowest, &x, &e) != 0);
    identities += is_identity;
    multiples += is_multiple;
    others += !is_identity && !is_multiple;
  }
}

static void searches_fail_on_curves_without_a_basis(void) {
  fp2 a;
  curve e;
  affine_point points[2];
  two_generators found;
  fp2_set_small(&a, 5, 7);
  curve_from_coefficient(&e, &a);
  TEST_ASSERT_FALSE(basis_three_search(points, &e, ANY_CURVE));
  fp2_set_zero(&a);
  curve_from_coefficient(&e, &a);
  TEST_ASSERT_FALSE(basis_two_search(&found, &e));
}

static void the_normal_model_is_the_same_curve(void) {
  for (int32_t trial = 0; trial < 3 * TRIALS; trial++) {
    curve e = nth_curve(trial), normal;
    fp2 a, least, again, j[2];
    xpoint point;
    curve_coefficient(&a, &e);
    TEST_ASSERT_TRUE(curve_least_coefficient(&least, &a) != 0);
    TEST_ASSERT_TRUE(curve_least_coefficient(&again, &least) != 0);
    TEST_ASSERT_TRUE((fp2_equal(&again, &least) & ~fp2_less(&a, &least)) != 0);
    curve_from_coefficient(&normal, &least);
    curve_j_invariant(&j[0], &e);
    curve_j_invariant(&j[1], &normal);
    TEST_ASSERT_TRUE(fp2_equal(&j[0], &j[1]) != 0);

    fp2_set_small(&again, 0, 1);
    multiple_stack found;
    TEST_ASSERT_TRUE(point_three_search(&found, &again, &e));
    point = found.points[0];
    curve_change_model((xpoint *[]){&point}, 1, &a, &least);
    TEST_ASSERT_TRUE(xpoint_has_order(&point, 3, PRIME_E3, &normal) != 0);
  }
}

/* (3r + A)/s, the coefficient of a model that moves a root r of x^2 + Ax + 1 to 0. Here s^2 = r^2 - 1. */
static fp2 other_model(const fp2 *a) {
  fp2 one, half, root, scale, out;
  fp2_set_one(&one);
  fp2_half(&half, a);
  fp2_sqr(&root, &half);
  fp2_sub(&root, &root, &one);
  TEST_ASSERT_TRUE(fp2_sqrt(&root, &root) != 0);
  fp2_sub(&root, &root, &half);
  fp2_sqr(&scale, &root);
  fp2_sub(&scale, &scale, &one);
  TEST_ASSERT_TRUE(fp2_sqrt(&scale, &scale) != 0);
  fp2_invert(&scale, &scale);
  fp2_add(&out, &root, &root);
  fp2_add(&out, &out, &root);
  fp2_add(&out, &out, a);
  fp2_reduce(&out, &out);
  fp2_mul(&out, &out, &scale);
  return out;
}

static void two_models_give_the_normal_one(void) {
  unsigned times_in_third_pair = 0;
  for (int32_t trial = 0; trial < 4 * TRIALS; trial++) {
    curve e = nth_curve(trial);
    fp2 models[2], least, found, square;
    curve_coefficient(&models[0], &e);
    models[1] = other_model(&models[0]);
    TEST_ASSERT_TRUE(curve_least_coefficient(&least, &models[0]) != 0);
    curve_least_from_two_models(&found, models);
    TEST_ASSERT_TRUE(fp2_equal(&found, &least) != 0);

    mask given = 0;
    fp2_sqr(&least, &least);
    for (size_t k = 0; k < 2; k++) {
      fp2_sqr(&square, &models[k]);
      given |= fp2_equal(&square, &least);
    }
    times_in_third_pair += !given;
  }
  TEST_ASSERT_GREATER_THAN(0, times_in_third_pair);
}

int main(void) {
  UNITY_BEGIN();
  RUN_TEST(logarithms_invert_powers);
  RUN_TEST(tate_and_weil_pairings_agree_on_the_two_basis);
  RUN_TEST(one_ladder_gives_the_pairings_of_both_groups);
  RUN_TEST(subgroups_come_back_as_their_scalars);
  RUN_TEST(a_pairing_passes_over_the_same_points_as_their_multiples_do);
  RUN_TEST(a_pairing_is_trivial_just_where_the_multiples_are_dependent);
  RUN_TEST(searches_fail_on_curves_without_a_basis);
  RUN_TEST(the_normal_model_is_the_same_curve);
  RUN_TEST(two_models_give_the_normal_one);
  return UNITY_END();
}
