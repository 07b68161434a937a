/* Projection into a torsion group: multiplication of a point, or powering of a unit, by (p + 1)/N. That cofactor is a
   power of 2, a power of 3 and a small rest, so it needs no general ladder. */
#include "curve/group.h"

#include "curve/multiply.h"
#include "torsion_tables.h"

#ifdef TWO_TORSION_EXPONENT
static const fp2_constant two_powers[][LARGEST_DIGIT] = TWO_TORSION_INVERSE_POWERS;
static const word two_leaves[] = TWO_TORSION_LEAVES;
const torsion_group two_torsion = {2, TWO_TORSION_EXPONENT, TWO_TORSION_ORDER, two_powers, two_leaves};
#endif

#ifdef THREE_TORSION_EXPONENT
static const fp2_constant three_powers[][LARGEST_DIGIT] = THREE_TORSION_INVERSE_POWERS;
static const word three_leaves[] = THREE_TORSION_LEAVES;
const torsion_group three_torsion = {3, THREE_TORSION_EXPONENT, THREE_TORSION_ORDER, three_powers, three_leaves};
#endif

/* The part of p + 1 that is prime to 6. */
static const word rest[] = TORSION_REST;

void group_project(xpoint *out, const xpoint *point, unsigned prime, unsigned exponent, const curve *e) {
  xpoint_mul(out, point, rest, TORSION_REST_BITS, e);
  xpoint_mul_power(out, out, 2, PRIME_E2 - (prime == 2 ? exponent : 0), e);
  xpoint_mul_power(out, out, 3, PRIME_E3 - (prime == 3 ? exponent : 0), e);
}

void unit_project(fp2 *out, const fp2 *a, unsigned twos, unsigned threes) {
  fp2_pow_var(out, a, rest, TORSION_REST_BITS);
  unit_power(out, out, 2, PRIME_E2 - twos);
  unit_power(out, out, 3, PRIME_E3 - threes);
}

void unit_power(fp2 *out, const fp2 *a, unsigned prime, unsigned exponent) {
  *out = *a;
  for (unsigned i = 0; i < exponent; i++) {
    if (prime == 2) {
      fp2_sqr(out, out);
    } else {
      fp2 square;
      fp2_sqr(&square, out);
      fp2_mul(out, out, &square);
    }
  }
}
