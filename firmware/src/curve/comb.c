/* The signed multi-comb of [Hamburg, §3.3], for p + [n]q.

   An odd n below 2^L is the sum of s(i)*2^i over i < L, with every s(i) equal to 1 or -1: take s(i) = 1 where bit i + 1
   of n is set, and s(L - 1) = 1. Write each position as i = (row*COMB_TEETH + k)*spacing + column. Then

     [n]q = the sum over columns of 2^column * (the sum over rows of (the sum over k of s(i)*tooth(row, k))),

   where tooth(row, k) = [2^((row*COMB_TEETH + k)*spacing)]q. The innermost sum has only 2^COMB_TEETH values, in
   opposite pairs, and a row of the table holds one of each pair. Horner's rule over the columns then takes `spacing`
   doublings, and one addition for each row and column. No digit is zero, so every scalar takes the same steps.

   An even n is treated as n + 1, and the last addition is of p - q in place of p. */
#include "curve/comb.h"

/* Entry i of a row is its last tooth, plus each other tooth k whose bit k is set in i, minus the rest. A Gray code
   reaches each with one addition, because changing one sign adds or subtracts twice that tooth. Destroys the teeth. */
static void fill_row(edwards_addend entries[COMB_ENTRIES], edwards_point teeth[COMB_TEETH], const fp2 *d) {
  edwards_point *sum = &teeth[COMB_TEETH - 1];
  for (unsigned k = 0; k < COMB_TEETH - 1; k++) {
    edwards_subtract(sum, &teeth[k], d);
    edwards_double(&teeth[k]);
  }
  edwards_make_addend(&entries[0], sum, d);
  for (unsigned i = 1; i < COMB_ENTRIES; i++) {
    /* This code differs from the last in bit k. Its entry serves as scratch for the doubled tooth. */
    unsigned code = i ^ (i >> 1), k = (unsigned)__builtin_ctz(i);
    edwards_make_addend(&entries[code], &teeth[k], d);
    edwards_negate_addend(&entries[code], mask_from_bit(~code >> k));
    edwards_add(sum, &entries[code]);
    edwards_make_addend(&entries[code], sum, d);
  }
}

static void load_addend(edwards_addend *out, const fp2_constant coordinates[2], const fp2 *d) {
  edwards_point point;
  fp2_load(&point.x, &coordinates[0]);
  fp2_load(&point.y, &coordinates[1]);
  fp2_set_one(&point.z);
  fp2_mul(&point.t, &point.x, &point.y);
  edwards_make_addend(out, &point, d);
}

void comb_load(comb *out, const comb_constant *constant, size_t bits) {
  out->bits = bits;
  out->affine = true;
  fp2_load(&out->d, &constant->d);
  for (unsigned parity = 0; parity < 2; parity++)
    load_addend(&out->offsets[parity], constant->offsets[parity], &out->d);
  for (unsigned row = 0; row < COMB_ROWS; row++)
    for (unsigned i = 0; i < COMB_ENTRIES; i++)
      load_addend(&out->entries[row][i], constant->entries[row][i], &out->d);
}

/* The last addend: p - q for an even scalar, and p for an odd one. Destroys p. */
static void fill_offsets(comb *out, edwards_point *p, const edwards_point *q) {
  edwards_make_addend(&out->offsets[1], p, &out->d);
  edwards_subtract(p, q, &out->d);
  edwards_make_addend(&out->offsets[0], p, &out->d);
}

mask comb_build(comb *out, const xbasis *basis, size_t bits, const curve *e) {
  edwards_point teeth[COMB_TEETH], next;
  out->bits = bits;
  out->affine = false;
  edwards_coefficient(&out->d, e);
  mask lifts = edwards_lift_basis(&teeth[0], &next, basis, &out->d);
  fill_offsets(out, &teeth[0], &next);
  for (unsigned row = 0; row < COMB_ROWS; row++) {
    for (unsigned k = 0; k < COMB_TEETH; k++) {
      for (size_t i = 0; row + k > 0 && i < COMB_SPACING(bits); i++)
        edwards_double(&next);
      teeth[k] = next;
    }
    fill_row(out->entries[row], teeth, &out->d);
  }
  return lifts;
}

/* Whether s(position) is 1. Past the scalar's bits it is -1, but for the topmost position that the teeth cover. */
static word sign_at(const comb *table, const word *scalar, size_t position) {
  if (position + 1 < table->bits)
    return words_bit(scalar, position + 1) & 1;
  return position + 1 == COMB_SPACING(table->bits) * COMB_ROWS * COMB_TEETH;
}

/* Reads every entry, so that no address depends on the index. */
static void look_up(edwards_addend *out, const edwards_addend *entries, size_t count, word index, bool affine) {
  *out = entries[0];
  for (size_t i = 1; i < count; i++) {
    mask wanted = mask_is_zero(index ^ i);
    for (size_t k = 0; k < (affine ? 3U : 4U); k++)
      fp2_select(&out->part[k], wanted, &entries[i].part[k], &out->part[k]);
  }
}

void comb_combine(xpoint *out, const comb *table, const word *scalar) {
  size_t spacing = COMB_SPACING(table->bits);
  edwards_point sum;
  edwards_addend addend;
  void (*add)(edwards_point *, const edwards_addend *) = table->affine ? edwards_add_affine : edwards_add;
  edwards_set_identity(&sum);
  for (size_t column = spacing; column-- > 0;) {
    edwards_double(&sum);
    for (size_t row = 0; row < COMB_ROWS; row++) {
      word signs = 0;
      for (size_t k = 0; k < COMB_TEETH; k++)
        signs |= sign_at(table, scalar, (row * COMB_TEETH + k) * spacing + column) << k;

      /* The table has the sums whose last tooth is added. Any other is the opposite of the one with all signs flipped.
       */
      mask negative = ~mask_from_bit(signs >> (COMB_TEETH - 1));
      word index = (signs ^ negative) % COMB_ENTRIES;
      look_up(&addend, table->entries[row], COMB_ENTRIES, index, table->affine);
      edwards_negate_addend(&addend, negative);
      add(&sum, &addend);
    }
  }
  look_up(&addend, table->offsets, 2, scalar[0] & 1, table->affine);
  add(&sum, &addend);
  xpoint_from_edwards(out, &sum.y, &sum.z);
  wipe(&sum, sizeof sum);
  wipe(&addend, sizeof addend);
}
