/* The twisted Edwards form -x^2 + y^2 = 1 + d*x^2*y^2 of a Montgomery curve, where d = -(A - 2)/(A + 2). Its sums cost
   about half of those on the Montgomery form, so it serves wherever points are added without a known difference.

   Montgomery's x-coordinate is (1 + y)/(1 - y), and the identity is (0, 1). Four points lie at infinity: two of order
   2 and two of order 4. On a curve with (p + 1)^2 points, every point has an image on this form. The formulas are those
   of Hisil, Wong, Carter and Dawson, in their extended coordinates; each function states its own. */
#pragma once

#include "curve/curve.h"

/* The point (x/z, y/z), with t = xy/z. Each has magnitude 1. */
typedef struct {
  fp2 x, y, z, t;
} edwards_point;

/* A point made ready to be added: y + x, y - x, 2dt and 2z. */
typedef struct {
  fp2 part[4];
} edwards_addend;

/* The coefficient d. Costs an inversion. */
void edwards_coefficient(fp2 *d, const curve *e) PER_PRIME(edwards_coefficient);

/* One of the two points with this Montgomery x-coordinate, which is not that of a point at infinity. Returns whether
   they are rational. Costs a square root. */
mask edwards_lift(edwards_point *out, const xpoint *point, const fp2 *d) PER_PRIME(edwards_lift);

/* The same for both points of a basis, with the relative sign that its difference fixes, for one square root. None of
   the three points has an order that divides 4. */
mask edwards_lift_basis(edwards_point *p, edwards_point *q, const xbasis *basis, const fp2 *d)
    PER_PRIME(edwards_lift_basis);

/* The Montgomery x-coordinate of the points whose y is y/z. */
void xpoint_from_edwards(xpoint *out, const fp2 *y, const fp2 *z) PER_PRIME(xpoint_from_edwards);

void edwards_set_identity(edwards_point *out) PER_PRIME(edwards_set_identity);
void edwards_negate(edwards_point *point) PER_PRIME(edwards_negate);

/* Doubles any point. */
void edwards_double(edwards_point *point) PER_PRIME(edwards_double);

void edwards_make_addend(edwards_addend *out, const edwards_point *point, const fp2 *d) PER_PRIME(edwards_make_addend);
void edwards_negate_addend(edwards_addend *addend, mask negate) PER_PRIME(edwards_negate_addend);

/* Each gives four zeros, which are no point, where the opposite operation would give a point at infinity. */
void edwards_add(edwards_point *point, const edwards_addend *addend) PER_PRIME(edwards_add);
void edwards_subtract(edwards_point *point, const edwards_point *other, const fp2 *d) PER_PRIME(edwards_subtract);

/* edwards_add, for an addend made from a point with z = 1. It does not read the addend's last part. */
void edwards_add_affine(edwards_point *point, const edwards_addend *addend) PER_PRIME(edwards_add_affine);

/* One of the sums of edwards_add_multiples_var: *total += [scalar * 2^shift]base. */
typedef struct {
  edwards_point *total;
  const word *scalar; /* of WORDS_FOR(bits) words */
  unsigned shift;
  unsigned carry; /* 0 at first; the function works in it */
} edwards_multiple;

/* Adds several multiples of one point, each to its own total, with one run of doublings for all of them.

   Multipliers are taken mod 2^bits, so either the base has that order, or it has an odd factor above 2^bits in its
   order and the multipliers are below 2^(bits - 1). Each total starts as the identity or as a multiple of a point that
   is independent of the base. */
void edwards_add_multiples_var(edwards_multiple *multiples, size_t count, const edwards_point *base, size_t bits,
                               const fp2 *d) PER_PRIME(edwards_add_multiples_var);
