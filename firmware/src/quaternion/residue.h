/* Integers and 2x2 matrices modulo D2 = 2^PRIME_E2 or D3 = 3^PRIME_E3. Constant time; outputs may alias inputs. */
#pragma once

#include "base/prime.h"
#include "integer/words.h"
#include "quaternion_params.h"

typedef enum { MOD_D2, MOD_D3 } torsion;

/* Results are reduced. Inputs need not be. */
typedef struct {
  word words[RESIDUE_WORDS];
} residue;

/* The matrix of an isogeny: column c holds the coordinates of the image of the c-th basis point. */
typedef struct {
  residue at[2][2]; /* row, column */
} matrix;

/* D2 and D3 themselves. */
extern const residue torsion_order[2] PER_PRIME(torsion_order);

/* out = the n-word integer a, reduced; n <= DIVIDEND_MAX_WORDS. */
void residue_reduce(residue *out, const word *a, size_t n, torsion mod) PER_PRIME(residue_reduce);

void residue_add(residue *out, const residue *a, const residue *b, torsion mod) PER_PRIME(residue_add);
void residue_sub(residue *out, const residue *a, const residue *b, torsion mod) PER_PRIME(residue_sub);
void residue_negate(residue *out, const residue *a, torsion mod) PER_PRIME(residue_negate);
void residue_mul(residue *out, const residue *a, const residue *b, torsion mod) PER_PRIME(residue_mul);

/* The sum of a[i]*b[i] over i < count, with a single reduction. */
void residue_dot(residue *out, const residue *a, const residue *b, size_t count, torsion mod) PER_PRIME(residue_dot);

/* Whether a is prime to the modulus. */
mask residue_is_unit(const residue *a, torsion mod) PER_PRIME(residue_is_unit);

/* out = 1/a for a unit, and anything otherwise. */
void residue_invert(residue *out, const residue *a, torsion mod) PER_PRIME(residue_invert);

void matrix_mul(matrix *out, const matrix *a, const matrix *b, torsion mod) PER_PRIME(matrix_mul);
void matrix_scale(matrix *out, const matrix *a, const residue *factor, torsion mod) PER_PRIME(matrix_scale);
void matrix_determinant(residue *out, const matrix *a, torsion mod) PER_PRIME(matrix_determinant);

/* out = det(a)/a: between bases with equal pairings, the matrix of the dual isogeny. */
void matrix_adjugate(matrix *out, const matrix *a, torsion mod) PER_PRIME(matrix_adjugate);

/* out = 1/a, where det(a) is a unit. */
void matrix_invert(matrix *out, const matrix *a, torsion mod) PER_PRIME(matrix_invert);

/* out = a*vector. */
void matrix_apply(residue out[2], const matrix *a, const residue vector[2], torsion mod) PER_PRIME(matrix_apply);
