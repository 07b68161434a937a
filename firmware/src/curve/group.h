/* The torsion groups E[N], for N a power of 2 or 3, in which there are pairings and logarithms. */
#pragma once

#include "curve/curve.h"
#include "torsion_params.h"

/* A logarithm's digits are in base 8 or 9, and none is above this in size. */
enum { LARGEST_DIGIT = 4 };

typedef struct {
  unsigned prime, exponent; /* N = prime^exponent */
  word order[FP_WORDS];     /* N */

  /* The tables that logarithm.c describes, about a fixed root of unity g of order N. */
  const fp2_constant (*inverse_powers)[LARGEST_DIGIT]; /* entry [place][j - 1] is 1/G^(j * base^place) */
  const word *leaves;                                  /* entry k is for the root whose two digits make k <= base^2/2 */
} torsion_group;

/* N = 2^TWO_TORSION_EXPONENT, where g^(N/4) = i, and N = 3^PRIME_E3. Each exists where a scheme needs it. */
extern const torsion_group two_torsion PER_PRIME(two_torsion);
extern const torsion_group three_torsion PER_PRIME(three_torsion);

/* out = [(p + 1)/prime^exponent]point, for a prime of 2 or 3 and a point other than the identity and (0, 0). */
void group_project(xpoint *out, const xpoint *point, unsigned prime, unsigned exponent, const curve *e)
    PER_PRIME(group_project);

/* out = a^((p + 1)/N) for N = 2^twos * 3^threes. If a has norm 1, that is a root of unity of order dividing N. */
void unit_project(fp2 *out, const fp2 *a, unsigned twos, unsigned threes) PER_PRIME(unit_project);

/* out = a^(prime^exponent), for a prime of 2 or 3. */
void unit_power(fp2 *out, const fp2 *a, unsigned prime, unsigned exponent) PER_PRIME(unit_power);
