/* The curve's equation, and the chord law for the few sums that need y-coordinates. */
#include "curve/affine.h"

void curve_y_squared(fp2 *out, const fp2 *x, const fp2 *a) {
  fp2 quadric, one;
  fp2_set_one(&one);
  fp2_add(&quadric, x, a);
  fp2_mul(&quadric, &quadric, x);
  fp2_add(&quadric, &quadric, &one);
  fp2_mul(out, &quadric, x);
}

mask affine_lift(affine_point *out, const fp2 *x, const fp2 *a) {
  out->x = *x;
  curve_y_squared(&out->y, &out->x, a);
  return fp2_sqrt(&out->y, &out->y);
}

/* The line through p and -q has the slope m = (y(p) + y(q))/(x(p) - x(q)), and x(p - q) = m^2 - A - x(p) - x(q). */
void affine_difference(xpoint *out, const affine_point *p, const affine_point *q, const fp2 *a) {
  fp2 rise, run, subtracted;
  fp2_add(&rise, &p->y, &q->y);
  fp2_add_sub(&subtracted, &run, &p->x, &q->x);
  fp2_add(&subtracted, &subtracted, a);
  fp2_sqr(&out->z, &run);
  fp2_mul(&subtracted, &subtracted, &out->z);
  fp2_sqr(&out->x, &rise);
  fp2_sub(&out->x, &out->x, &subtracted);
  fp2_reduce(&out->x, &out->x);
}

/* By the chord law, x(p + q)(x(p) - x(q))^2 = (x(p)x(q) + 1)(x(p) + x(q) + 2A) - 2A - 2y(p)y(q). Solve for y(p). */
void affine_recover(affine_point *out, const xpoint *point, const xpoint *next, const affine_point *step,
                    const fp2 *a) {
  fp2 one, twice_a, total, gap, product;
  fp2_set_one(&one);
  xpoint p = *point, sum = *next, over_twice_y = {.x = one};
  fp2_add(&over_twice_y.z, &step->y, &step->y);
  xpoints_normalise((xpoint *[]){&p, &sum, &over_twice_y}, 3);
  fp2_add(&twice_a, a, a);
  fp2_add_sub(&total, &gap, &p.x, &step->x);
  fp2_add(&total, &total, &twice_a);
  fp2_mul(&product, &p.x, &step->x);
  fp2_add(&product, &product, &one);
  fp2_mul(&product, &product, &total);
  fp2_sqr(&gap, &gap);
  fp2_mul(&gap, &gap, &sum.x);
  fp2_sub(&product, &product, &twice_a);
  fp2_sub(&product, &product, &gap); /* 2y(p)y(q) */
  fp2_mul(&out->y, &product, &over_twice_y.x);
  out->x = p.x;
}
