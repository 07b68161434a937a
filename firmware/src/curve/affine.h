/* Points with both coordinates, on y^2 = x^3 + A*x^2 + x. They serve where signs matter: in pairings, and to fix the
   difference of a basis. `a` is the coefficient A. Every coordinate and coefficient has magnitude 1. */
#pragma once

#include "curve/curve.h"

/* A point other than the identity. */
typedef struct {
  fp2 x, y;
} affine_point;

/* out = x^3 + A*x^2 + x. */
void curve_y_squared(fp2 *out, const fp2 *x, const fp2 *a) PER_PRIME(curve_y_squared);

/* Returns whether the curve has a point with this x, and if so sets out to the one with the lesser y. */
mask affine_lift(affine_point *out, const fp2 *x, const fp2 *a) PER_PRIME(affine_lift);

/* x(p - q), where p is not -q. */
void affine_difference(xpoint *out, const affine_point *p, const affine_point *q, const fp2 *a)
    PER_PRIME(affine_difference);

/* The point with the x-coordinate of `point`, and with the sign for which adding `step` gives `next`. Neither is the
   identity, and `step` does not have order 2. Costs an inversion and no root. */
void affine_recover(affine_point *out, const xpoint *point, const xpoint *next, const affine_point *step, const fp2 *a)
    PER_PRIME(affine_recover);
