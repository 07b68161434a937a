/* Lifts from x-coordinates, the laws of addition, and sums of multiples of public scalars. */
#include "curve/edwards.h"

/* The parts of an addend. */
enum { PLUS, MINUS, TWO_DT, TWO_Z };

/* The point (e/g, h/f). Every formula ends here, and the letters are those of Hisil et al. */
static void from_fractions(edwards_point *out, const fp2 *e, const fp2 *f, const fp2 *g, const fp2 *h) {
  fp2_mul(&out->x, e, f);
  fp2_mul(&out->y, g, h);
  fp2_mul(&out->z, f, g);
  fp2_mul(&out->t, e, h);
}

/* With a = (A + 2)/4, d is (1 - a)/a. */
void edwards_coefficient(fp2 *d, const curve *e) {
  fp2 inverse;
  fp2_invert(&inverse, &e->a24);
  fp2_sub(d, &e->c24, &e->a24);
  fp2_mul(d, d, &inverse);
}

/* A coordinate of magnitude at most 2, over its denominator. */
typedef struct {
  fp2 top, bottom;
} fraction;

static void y_of(fraction *y, const xpoint *point) {
  fp2_add_sub(&y->bottom, &y->top, &point->x, &point->z);
}

/* The curve's equation gives x^2 = (y^2 - 1)/(d*y^2 + 1). A fraction n/m has the root sqrt(n*m)/m. */
static mask solve_for_x(fraction *x, const fraction *y, const fp2 *d) {
  fp2 y_squared, one;
  fp2_sqr(&y_squared, &y->top);
  fp2_sqr(&one, &y->bottom);
  fp2_mul(&x->bottom, &y_squared, d);
  fp2_add(&x->bottom, &x->bottom, &one);
  fp2_sub(&x->top, &y_squared, &one);
  fp2_mul(&x->top, &x->top, &x->bottom);
  return fp2_sqrt(&x->top, &x->top);
}

mask edwards_lift(edwards_point *out, const xpoint *point, const fp2 *d) {
  fraction x, y;
  y_of(&y, point);
  mask rational = solve_for_x(&x, &y, d);
  from_fractions(out, &x.top, &y.bottom, &x.bottom, &y.top);
  return rational;
}

/* With r = y(p - q), the law of addition rearranges to x(p)x(q) = (y(p)y(q) - r)/(1 + d*r*y(p)y(q)). */
mask edwards_lift_basis(edwards_point *p, edwards_point *q, const xbasis *basis, const fp2 *d) {
  fraction p_x, p_y, q_x, q_y, r, both_y;
  fp2 term;
  y_of(&p_y, &basis->p);
  y_of(&q_y, &basis->q);
  y_of(&r, &basis->difference);
  mask rational = solve_for_x(&q_x, &q_y, d);

  fp2_mul(&both_y.top, &p_y.top, &q_y.top);
  fp2_mul(&both_y.bottom, &p_y.bottom, &q_y.bottom);
  fp2_mul(&p_x.top, &both_y.top, &r.bottom);
  fp2_mul(&term, &both_y.bottom, &r.top);
  fp2_sub(&p_x.top, &p_x.top, &term);
  fp2_mul(&p_x.bottom, &both_y.bottom, &r.bottom);
  fp2_mul(&term, &both_y.top, &r.top);
  fp2_mul(&term, &term, d);
  fp2_add(&p_x.bottom, &p_x.bottom, &term);
  fp2_mul(&p_x.top, &p_x.top, &q_x.bottom); /* That was x(p)x(q), so divide by x(q). */
  fp2_mul(&p_x.bottom, &p_x.bottom, &q_x.top);

  from_fractions(p, &p_x.top, &p_y.bottom, &p_x.bottom, &p_y.top);
  from_fractions(q, &q_x.top, &q_y.bottom, &q_x.bottom, &q_y.top);
  return rational;
}

void xpoint_from_edwards(xpoint *out, const fp2 *y, const fp2 *z) {
  fp2_add_sub(&out->x, &out->z, z, y);
  fp2_reduce(&out->x, &out->x);
  fp2_reduce(&out->z, &out->z);
}

void edwards_set_identity(edwards_point *out) {
  fp2_set_zero(&out->x);
  fp2_set_one(&out->y);
  out->z = out->y;
  out->t = out->x;
}

void edwards_negate(edwards_point *point) {
  fp2_neg(&point->x, &point->x);
  fp2_neg(&point->t, &point->t);
}

/* The double is (2xy/(y^2 - x^2), (y^2 + x^2)/(2 - y^2 + x^2)). */
void edwards_double(edwards_point *point) {
  fp2 e, f, g, h;
  fp2_add(&e, &point->x, &point->y);
  fp2_sqr(&e, &e);
  fp2_sqr(&g, &point->x);
  fp2_sqr(&h, &point->y);
  fp2_add_sub(&h, &g, &h, &g);
  fp2_sub(&e, &e, &h);
  fp2_sqr(&f, &point->z);
  fp2_add(&f, &f, &f);
  fp2_sub(&f, &f, &g);
  fp2_reduce(&f, &f);
  from_fractions(point, &e, &f, &g, &h);
}

void edwards_make_addend(edwards_addend *out, const edwards_point *point, const fp2 *d) {
  fp2_add_sub(&out->part[PLUS], &out->part[MINUS], &point->y, &point->x);
  fp2_add(&out->part[TWO_Z], &point->z, &point->z);
  fp2_add(&out->part[TWO_DT], &point->t, &point->t);
  fp2_mul(&out->part[TWO_DT], &out->part[TWO_DT], d);
}

void edwards_negate_addend(edwards_addend *addend, mask negate) {
  fp2 negative;
  fp2_swap(negate, &addend->part[PLUS], &addend->part[MINUS]);
  fp2_neg(&negative, &addend->part[TWO_DT]);
  fp2_select(&addend->part[TWO_DT], negate, &negative, &addend->part[TWO_DT]);
}

/* The sum is ((x1*y2 + y1*x2)/(1 + d*t1*t2), (y1*y2 + x1*x2)/(1 - d*t1*t2)). */
static void add_with_z(edwards_point *point, const edwards_addend *addend, const fp2 *twice_both_z) {
  fp2 e, f, g, h;
  fp2_add_sub(&h, &e, &point->y, &point->x);
  fp2_mul(&h, &h, &addend->part[PLUS]);
  fp2_mul(&e, &e, &addend->part[MINUS]);
  fp2_add_sub(&h, &e, &h, &e);
  fp2_mul(&f, &point->t, &addend->part[TWO_DT]);
  fp2_add_sub(&g, &f, twice_both_z, &f);
  from_fractions(point, &e, &f, &g, &h);
}

void edwards_add(edwards_point *point, const edwards_addend *addend) {
  fp2 twice_both_z;
  fp2_mul(&twice_both_z, &point->z, &addend->part[TWO_Z]);
  add_with_z(point, addend, &twice_both_z);
}

void edwards_add_affine(edwards_point *point, const edwards_addend *addend) {
  fp2 twice_z;
  fp2_add(&twice_z, &point->z, &point->z);
  fp2_reduce(&twice_z, &twice_z);
  add_with_z(point, addend, &twice_z);
}

void edwards_subtract(edwards_point *point, const edwards_point *other, const fp2 *d) {
  edwards_addend addend;
  edwards_make_addend(&addend, other, d);
  edwards_negate_addend(&addend, ~(mask)0);
  edwards_add(point, &addend);
}

/* out = a*b + sign*c*d. */
static void two_products(fp2 *out, const fp2 *a, const fp2 *b, int sign, const fp2 *c, const fp2 *d) {
  fp2 second;
  fp2_mul(out, a, b);
  fp2_mul(&second, c, d);
  (sign > 0 ? fp2_add : fp2_sub)(out, out, &second);
}

/* Adds any two points. Where edwards_add fails, the dual law of addition holds: the sum is
   ((t1 + t2)/(y1*y2 - x1*x2), (t1 - t2)/(x1*y2 - y1*x2)). */
static void add_any_var(edwards_point *point, const edwards_point *other, const fp2 *d) {
  const edwards_point first = *point;
  edwards_addend addend;
  edwards_make_addend(&addend, other, d);
  edwards_add(point, &addend);
  if (!fp2_is_zero(&point->z) || !fp2_is_zero(&point->t))
    return;
  fp2 e, f, g, h;
  two_products(&e, &first.t, &other->z, 1, &first.z, &other->t);
  two_products(&g, &first.y, &other->y, -1, &first.x, &other->x);
  two_products(&h, &first.t, &other->z, -1, &first.z, &other->t);
  two_products(&f, &first.x, &other->y, -1, &first.y, &other->x);
  from_fractions(point, &e, &f, &g, &h);
}

static unsigned multiplier_bit(const edwards_multiple *multiple, size_t position, size_t bits) {
  return position >= multiple->shift && position < bits && words_bit(multiple->scalar, position - multiple->shift);
}

/* The next digit of a multiplier's non-adjacent form: 0, 1 or -1, of which a third are not zero. */
static int next_digit(edwards_multiple *multiple, size_t position, size_t bits) {
  unsigned low = multiplier_bit(multiple, position, bits) + multiple->carry;
  if (low != 1) {
    multiple->carry = low / 2;
    return 0;
  }
  multiple->carry = multiplier_bit(multiple, position + 1, bits);
  return multiple->carry ? -1 : 1;
}

void edwards_add_multiples_var(edwards_multiple *multiples, size_t count, const edwards_point *base, size_t bits,
                               const fp2 *d) {
  edwards_point power = *base; /* [2^position]base */
  for (size_t position = 0; position < bits; position++, edwards_double(&power)) {
    edwards_addend addends[2]; /* of the power, and of its negative */
    edwards_make_addend(&addends[0], &power, d);
    addends[1] = addends[0];
    edwards_negate_addend(&addends[1], ~(mask)0);

    /* A total and the power differ by [n]base and a point independent of it, with 0 < |n| < 2^(position + 1). So
       only at the last two positions can their difference have order 2 or 4, and lie at infinity. */
    const bool may_be_exceptional = position + 2 >= bits;
    for (edwards_multiple *multiple = multiples; multiple < multiples + count; multiple++) {
      int digit = next_digit(multiple, position, bits);
      if (digit && may_be_exceptional) {
        edwards_point term = power;
        if (digit < 0)
          edwards_negate(&term);
        add_any_var(multiple->total, &term, d);
      } else if (digit) {
        edwards_add(multiple->total, &addends[digit < 0]);
      }
    }
  }
}
