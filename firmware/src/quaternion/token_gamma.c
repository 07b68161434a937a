/* A token's gamma: x^2 + y^2 + p*(z^2 + t^2) = 4*(p + 1)^2.

   A key draws z and t, which leaves a number of the size p^2 that must be prime. This draws x and y instead, and
   leaves s = z^2 + t^2, of the size p. Primes of half the length are twice as dense and eight times as cheap to test.

   Mod p the equation says that (x + y*i)/2 has the norm 1 in Fp2. Each residue has exactly one lift between -2p and
   2p in each class mod 4, so each element of norm 1 gives one pair with x = 2 and y = 1 mod 4. The pair is usable if
   it lies in the disc x^2 + y^2 < 4*(p + 1)^2, which fills pi/4 of that square. With a key's degree D^2 the disc would
   be c^2 times smaller, which is why a token's path also takes the step of degree c. */
#include "quaternion/gamma.h"

#include "field/fp2.h"
#include "hash/uniform.h"
#include "integer/squares.h"
#include "quaternion/constants.h"
#include "quaternion/prime_tests.h"
#include "security_params.h"

#include <string.h>

enum {
  WORDS = WORDS_FOR(TOKEN_PRIME_BITS), /* hold s, and x or y with its sign */
  BATCH = 16,                          /* elements that share an inversion */
};

_Static_assert(TOKEN_PRIME_BITS >= FP_BITS + 2 && 2 * WORDS <= BIGINT_WORDS, "x, y and their squares fit");

typedef struct {
  word x[WORDS], y[WORDS], s[WORDS]; /* x and y without their signs */
} draft;

typedef struct {
  xof random;
  word p_inverse[WORDS]; /* mod 2^(64*WORDS) */
  fp2 circle[BATCH];     /* elements of norm 4 */
  size_t left;           /* how many of them are unused */
  draft drafts[2];       /* the candidates in prime_search's two slots */
} search;

/* r -> (r - i)/(r + i) maps Fp one to one onto the elements of norm 1 other than 1, so these are uniform and
   independent. fp2_load scales r + i by a constant in Fp, which cancels. */
static void draw_circle(search *self) {
  fp2 denominators[BATCH];
  fp2_constant parts = {.im = {1}};
  for (size_t k = 0; k < BATCH; k++) {
    uniform_below(parts.re, characteristic.words, FP_WORDS, &self->random);
    fp2_load(&denominators[k], &parts);
  }
  fp2_invert_batch(self->circle, denominators, BATCH);
  for (size_t k = 0; k < BATCH; k++) {
    fp2_conjugate(&denominators[k], &denominators[k]);
    fp2_add(&denominators[k], &denominators[k], &denominators[k]);
    fp2_mul(&self->circle[k], &self->circle[k], &denominators[k]);
  }
  self->left = BATCH;
  wipe(denominators, sizeof denominators);
  wipe(&parts, sizeof parts);
}

/* out = the magnitude of the residue's lift between -2p and 2p that is `wanted` mod 4. */
static void lift(word out[WORDS], const uint8_t encoded[FP_BYTES], word wanted) {
  words_from_bytes(out, WORDS, encoded, FP_BYTES);
  for (int i = 0; i < 2; i++)
    words_sub(out, out, characteristic.words, WORDS);
  words_add_multiple(out, characteristic.words, (out[0] - wanted) % 4, WORDS); /* each p takes 1 off, mod 4 */
  words_negate_if(out, words_bit(out, 64 * WORDS - 1), out, WORDS);
}

/* Draws x and y, and sets rest = 4*(p + 1)^2 - x^2 - y^2. Returns whether that is negative. */
static mask draw_pair(word rest[2 * WORDS], draft *out, search *self) {
  uint8_t encoded[FP2_BYTES];
  if (self->left == 0)
    draw_circle(self);
  fp2_encode(encoded, &self->circle[--self->left]);
  lift(out->x, encoded, 2);
  lift(out->y, encoded + FP_BYTES, 1);

  word square[2 * WORDS];
  words_mul(rest, out->x, WORDS, out->x, WORDS);
  words_mul(square, out->y, WORDS, out->y, WORDS);
  words_add(rest, rest, square, 2 * WORDS);
  return mask_from_bit(words_sub(rest, token_degree_times_4.words, rest, 2 * WORDS));
}

/* The candidate_source of the search. x^2 + y^2 is 5 mod 8 and p is -1, so s is 5 mod 8 too. */
static bool draw_draft(word *n, unsigned slot, void *context) {
  search *self = context;
  draft *candidate = &self->drafts[slot];
  word rest[2 * WORDS];
  do {
    while (reveal(draw_pair(rest, candidate, self))) /* rejects a pair outside the disc */
      continue;
    words_mul_low(candidate->s, rest, self->p_inverse, WORDS); /* p divides rest, so the low words give the quotient */
  } while (!passes_token_sieve(candidate->s));
  memcpy(n, candidate->s, sizeof candidate->s);
  return true;
}

void gamma_for_token(endomorphism *gamma, xof *random) {
  search self = {.left = 0};
  word root[WORDS], sign;
  xof_fork(&self.random, "isosign token gamma", random, HASH_BYTES);
  uniform_bits(&sign, 1, 1, &self.random); /* first, since how far the search reads depends on its sieve */
  words_invert_dyadic(self.p_inverse, characteristic.words, WORDS);
  const draft *found = &self.drafts[prime_search(root, &token_prime_test, draw_draft, &self)];

  *gamma = (endomorphism){0};
  bigint_from_words(&gamma->z.re, found->x, WORDS);
  bigint_from_words(&gamma->z.im, found->y, WORDS);
  two_squares(gamma->w.re.words, gamma->w.im.words, found->s, root, TOKEN_PRIME_BITS);

  /* -gamma, conj(gamma) and i o gamma o i all lead to the same curve, so of the four signs only that of z*t counts. */
  words_negate_if(gamma->w.im.words, mask_from_bit(sign), gamma->w.im.words, BIGINT_WORDS);
  wipe(&self, sizeof self);
  wipe(root, sizeof root);
}
