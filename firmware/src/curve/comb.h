/* p + [n]q for a basis that serves many scalars, by a signed comb on the curve's Edwards form: about a quarter of the
   ladder's cost, after a table that costs as much as one ladder. The curve is supersingular. q's order is odd, or a
   power of 2 with at least bits - 1 bits; p and p - q are outside <q> + E[4]. */
#pragma once

#include "curve/edwards.h"

enum { COMB_ROWS = 3, COMB_TEETH = 4, COMB_ENTRIES = 1 << (COMB_TEETH - 1) };

/* The distance between teeth, in bits. tools/generate/generators.py has the same shape. */
#define COMB_SPACING(bits) (((bits) + COMB_ROWS * COMB_TEETH - 1) / (COMB_ROWS * COMB_TEETH))

typedef struct {
  size_t bits;
  bool affine; /* every point has z = 1 */
  fp2 d;
  edwards_addend offsets[2]; /* p - q and p */
  edwards_addend entries[COMB_ROWS][COMB_ENTRIES];
} comb;

/* A table as the code generator writes it, with each point as an affine (x, y). */
typedef struct {
  fp2_constant d, offsets[2][2], entries[COMB_ROWS][COMB_ENTRIES][2];
} comb_constant;

/* Designates a constant's first row, and stops the build if it was generated for another shape: C would fill the
   missing entries with zeros. */
#define FIRST_ROW_OF(rows, teeth)                                                                                      \
  (0 * sizeof(struct {                                                                                                 \
     _Static_assert((rows) == COMB_ROWS && (teeth) == COMB_TEETH, "a stale comb: run `make generate`");                \
     char unused;                                                                                                      \
   }))

/* Tables for scalars below 2^bits. Loading costs a fiftieth of building, which returns whether q has an image on the
   Edwards form: on a supersingular curve every point has. */
void comb_load(comb *out, const comb_constant *constant, size_t bits) PER_PRIME(comb_load);
mask comb_build(comb *out, const xbasis *basis, size_t bits, const curve *e) PER_PRIME(comb_build);

/* p + [scalar]q, for a secret scalar of WORDS_FOR(bits) words. */
void comb_combine(xpoint *out, const comb *table, const word *scalar) PER_PRIME(comb_combine);
