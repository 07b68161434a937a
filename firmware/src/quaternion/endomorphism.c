#include "quaternion/endomorphism.h"

#include "base/contract.h"
#include "quaternion/constants.h"

/* The matrices of 1, i, omega and i*omega, for omega = (i + j)/2. */
static const matrix basis_actions[2][4] = BASIS_ACTIONS;

static void halve(gaussian *out, const gaussian *a) {
  CONTRACT(a->re.words[0] % 2 == 0 && a->im.words[0] % 2 == 0);
  bigint_halve(&out->re, &a->re);
  bigint_halve(&out->im, &a->im);
}

void endomorphism_conjugate(endomorphism *out, const endomorphism *a) {
  gaussian_conjugate(&out->z, &a->z);
  bigint_negate(&out->w.re, &a->w.re);
  bigint_negate(&out->w.im, &a->w.im);
}

/* j*z = conj(z)*j and j^2 = -p. */
void endomorphism_mul(endomorphism *out, const endomorphism *a, const endomorphism *b) {
  gaussian z, w, term;
  gaussian_mul(&z, &a->z, &b->z);
  gaussian_conjugate(&term, &b->w);
  gaussian_mul(&term, &a->w, &term);
  gaussian_scale(&term, &term, &characteristic);
  gaussian_sub(&z, &z, &term);

  gaussian_mul(&w, &a->z, &b->w);
  gaussian_conjugate(&term, &b->z);
  gaussian_mul(&term, &a->w, &term);
  gaussian_add(&w, &w, &term);

  halve(&out->z, &z);
  halve(&out->w, &w);
}

static void select_gaussian(gaussian *out, mask take_first, const gaussian *first, const gaussian *second) {
  words_select(out->re.words, take_first, first->re.words, second->re.words, BIGINT_WORDS);
  words_select(out->im.words, take_first, first->im.words, second->im.words, BIGINT_WORDS);
}

void endomorphism_select(endomorphism *out, mask take_first, const endomorphism *first, const endomorphism *second) {
  select_gaussian(&out->z, take_first, &first->z, &second->z);
  select_gaussian(&out->w, take_first, &first->w, &second->w);
}

/* residue_reduce takes unsigned numbers, so a large multiple of D2*D3 is added first. */
static void to_residue(residue *out, const bigint *a, torsion mod) {
  bigint positive;
  bigint_add(&positive, a, &path_degree_multiple);
  CONTRACT(bigint_bit_length(a) < bigint_bit_length(&path_degree_multiple));
  residue_reduce(out, positive.words, BIGINT_WORDS, mod);
}

/* a = u + w*omega, for u = (z - i*w)/2. */
void endomorphism_action(matrix *out, const endomorphism *a, torsion mod) {
  gaussian u;
  gaussian_times_i(&u, &a->w);
  gaussian_sub(&u, &a->z, &u);
  halve(&u, &u);

  const bigint *coordinates[4] = {&u.re, &u.im, &a->w.re, &a->w.im};
  residue factors[4], entries[4];
  for (size_t i = 0; i < 4; i++)
    to_residue(&factors[i], coordinates[i], mod);
  for (size_t row = 0; row < 2; row++) {
    for (size_t column = 0; column < 2; column++) {
      for (size_t i = 0; i < 4; i++)
        entries[i] = basis_actions[mod][i].at[row][column];
      residue_dot(&out->at[row][column], factors, entries, 4, mod);
    }
  }
}

void endomorphism_slope(gaussian *slope, const endomorphism *a, const modulus *m) {
  gaussian w;
  gaussian_reduce(&w, &a->w, m);
  gaussian_reduce(slope, &a->z, m);
  gaussian_divide_mod(slope, slope, &w, m);
  wipe(&w, sizeof w);
}

/* j(g(P)) = out(P), for a reduced g. Since j o g = conj(g) o j and j(P) = frobenius_factor*i(P), out is
   frobenius_factor*i*conj(g). Multiplying the conjugate by i exchanges the two parts. */
static void apply_frobenius(gaussian *out, const gaussian *g, const modulus *m) {
  bigint factor;
  bigint_reduce_short(&factor, &frobenius_factor, 2 * D3_BITS, m);
  gaussian_scale_mod(out, &(gaussian){.re = g->im, .im = g->re}, &factor, m);
}

/* z + w*j takes g(P) to (z*g + w*image)(P), which is zero for z/w = -image/g. */
void kernel_slope(gaussian *slope, const gaussian *g, const modulus *m) {
  gaussian image;
  apply_frobenius(&image, g, m);
  bigint_negate_mod(&image.re, &image.re, m);
  bigint_negate_mod(&image.im, &image.im, m);
  gaussian_divide_mod(slope, &image, g, m);
}

void endomorphism_image(gaussian *out, const endomorphism *a, const modulus *m) {
  static const gaussian second_point = {.re = {{1}}, .im = {{1}}}; /* Q = (1 + i)(P) */
  gaussian by_j;
  apply_frobenius(&by_j, &second_point, m);
  gaussian_mul(&by_j, &a->w, &by_j);
  gaussian_mul(out, &a->z, &second_point);
  gaussian_add(out, out, &by_j);
  gaussian_reduce(out, out, m);
}
