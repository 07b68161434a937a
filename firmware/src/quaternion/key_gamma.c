/* A key's gamma: x^2 + y^2 + p*(z^2 + t^2) = 4*D^2. It draws z and t until n = 4*D^2 - p*(z^2 + t^2) is a prime.
   docs/signhd.md defines the draws to the bit, since every key depends on them: this file may reject composite numbers
   in any way, but must end at the first prime. */
#include "quaternion/gamma.h"

#include "hash/uniform.h"
#include "integer/squares.h"
#include "quaternion/constants.h"
#include "quaternion/prime_tests.h"
#include "security_params.h"

#include <string.h>

enum {
  PART_WORDS = WORDS_FOR(KEY_PART_BITS + 1), /* leaves room for a sum of two squares in twice as many */
  SUM_WORDS = WORDS_FOR(2 * KEY_PART_BITS),  /* of z^2 + t^2, inside the disc */
  PRIME_WORDS = WORDS_FOR(KEY_PRIME_BITS),
  FIELD_WORDS = WORDS_FOR(CHARACTERISTIC_BITS),
};

_Static_assert(2 * PART_WORDS <= BIGINT_WORDS && PRIME_WORDS <= BIGINT_WORDS, "the constants have these many words");
_Static_assert(PRIME_WORDS <= SUM_WORDS + FIELD_WORDS, "n is read from the product p*(z^2 + t^2)");

/* gamma before x^2 + y^2 = n is solved. */
typedef struct {
  word z[PART_WORDS], t[PART_WORDS], n[PRIME_WORDS];
  mask y_negative, t_negative;
} draft;

typedef struct {
  xof random;
  draft drafts[PRIME_MAX_LANES]; /* the candidates in prime_search's slots */
} search;

/* Draws an odd z and a t that is 2 mod 4, which make n = 5 mod 8. The bits that this overwrites choose two signs.
   Returns whether n is negative. */
static mask draw_pair(word sum[2 * PART_WORDS], draft *out, xof *random) {
  uniform_bits(out->z, PART_WORDS, KEY_PART_BITS, random);
  uniform_bits(out->t, PART_WORDS, KEY_PART_BITS, random);
  out->y_negative = words_bit(out->z, 0);
  out->t_negative = words_bit(out->t, 0);
  out->z[0] |= 1;
  out->t[0] = (out->t[0] & ~(word)3) | 2;

  word square[2 * PART_WORDS];
  words_mul_fixed(sum, 2 * PART_WORDS, out->z, out->z, PART_WORDS);
  words_mul_fixed(square, 2 * PART_WORDS, out->t, out->t, PART_WORDS);
  words_add(sum, sum, square, 2 * PART_WORDS);
  return words_less(key_disc.words, sum, 2 * PART_WORDS);
}

/* The candidate_source of the search. */
static bool draw_draft(word *n, unsigned slot, void *context) {
  search *self = context;
  draft *candidate = &self->drafts[slot];
  word sum[2 * PART_WORDS], product[SUM_WORDS + FIELD_WORDS];
  while (reveal(draw_pair(sum, candidate, &self->random)) || !passes_key_sieve(sum))
    continue; /* rejects a candidate */

  words_mul(product, sum, SUM_WORDS, characteristic.words, FIELD_WORDS);
  words_sub(candidate->n, key_degree_times_4.words, product, PRIME_WORDS);
  memcpy(n, candidate->n, sizeof candidate->n);
  return true;
}

void gamma_for_key(endomorphism *gamma, xof *random) {
  search self;
  word root[PRIME_WORDS];
  xof_fork(&self.random, "isosign gamma", random, HASH_BYTES);
  const draft *found = &self.drafts[prime_search(root, &key_prime_test, draw_draft, &self)];

  *gamma = (endomorphism){0};
  two_squares(gamma->z.im.words, gamma->z.re.words, found->n, root, KEY_PRIME_BITS);
  bigint_from_words(&gamma->w.re, found->z, PART_WORDS);
  bigint_from_words(&gamma->w.im, found->t, PART_WORDS);
  words_negate_if(gamma->z.im.words, found->y_negative, gamma->z.im.words, BIGINT_WORDS);
  words_negate_if(gamma->w.im.words, found->t_negative, gamma->w.im.words, BIGINT_WORDS);
  wipe(&self, sizeof self);
  wipe(root, sizeof root);
}
