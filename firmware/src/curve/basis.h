/* Canonical points and bases of torsion groups; docs/signhd.md defines them. [PiSignHD, §2.4] calls for canonical
   bases, and these are our own choice of them. The curve is affine and not singular.

   Each search is deterministic and tries at most SEARCH_LIMIT candidates a point. Its time depends on the number of
   rejected candidates and on nothing else. On a curve with (p + 1)^2 points it fails with a chance below 2^-128. */
#pragma once

#include "curve/affine.h"
#include "curve/group.h"
#include "curve/multiples.h"

/* Two points that generate E/2E, as in the entangled bases of Zanon et al. Their projections into two_torsion are the
   canonical basis, up to signs. */
typedef struct {
  fp2 x[2];
  fp2 y_ratio; /* y[1]/y[0] */
} two_generators;

/* Fails for A = 0. */
bool basis_two_search(two_generators *out, const curve *e) PER_PRIME(basis_two_search);
void basis_two_lift(affine_point out[2], const two_generators *found, const curve *e) PER_PRIME(basis_two_lift);

/* Counts x up from x + 1, and stops at the first point whose projection into E[3^PRIME_E3] has full order. `found`
   starts with that projection, and keeps the multiples that showed its order, with which a walk can begin. */
bool point_three_search(multiple_stack *found, fp2 *x, const curve *e) PER_PRIME(point_three_search);

/* A signer has walked to its curves from a supersingular one. A verifier must take nothing on trust. */
typedef enum { ANY_CURVE, KNOWN_SUPERSINGULAR } curve_trust;

/* The canonical basis of E[3^PRIME_E3]. For ANY_CURVE, success proves that it is one. */
bool basis_three_search(affine_point out[2], const curve *e, curve_trust trust) PER_PRIME(basis_three_search);

/* Two points with their difference. */
void xbasis_from_points(xbasis *out, const affine_point points[2], const curve *e) PER_PRIME(xbasis_from_points);
