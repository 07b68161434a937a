#include <string.h>

#include "api.h"
#include "base/secret.h"
#include "library/sign.h"

_Static_assert(CRYPTO_SECRETKEYBYTES == ISOSIGN_SEED_BYTES, "api.h repeats this size");

#define ROOM(what) (CRYPTO_BYTES == ISOSIGN_SIGNATURE_BYTES ? ISOSIGN_##what##_BYTES : ISOSIGN_MOST_##what##_BYTES)

/* The known answers must outlive edits that leave the signer as it is, so this interface names the sampler by hand, and
   not by a hash of the sources. `make nist-answers` fails if the responses have changed and this name has not. */
#define SAMPLER "NIST, sampler 3"

#define MEMORY(array) ((isosign_memory){array, sizeof(array)})

static isosign_digest digest_of(const unsigned char *message, size_t size) {
  isosign_hasher hasher;
  isosign_digest digest;
  isosign_hasher_start(&hasher, isosign_find(CRYPTO_ALGNAME));
  isosign_hasher_update(&hasher, message, size);
  isosign_hasher_finish(&hasher, &digest);
  return digest;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
  _Alignas(ISOSIGN_ALIGNMENT) uint8_t secret[ROOM(SECRET)];
  bool failed =
      randombytes(sk, CRYPTO_SECRETKEYBYTES) || isosign_keygen(isosign_find(CRYPTO_ALGNAME), pk, MEMORY(secret), sk);
  wipe(secret, sizeof secret);
  return -failed;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
                const unsigned char *sk) {
  _Alignas(ISOSIGN_ALIGNMENT) uint8_t secret[ROOM(SECRET)], token[ROOM(TOKEN)] = {0};
  uint8_t public_key[CRYPTO_PUBLICKEYBYTES], entropy[ISOSIGN_SEED_BYTES];
  isosign_digest digest = digest_of(m, mlen);
  memmove(sm + CRYPTO_BYTES, m, mlen);
  bool failed =
      randombytes(entropy, sizeof entropy) ||
      isosign_keygen(isosign_find(CRYPTO_ALGNAME), public_key, MEMORY(secret), sk) ||
      sign_with_sampler(SAMPLER, &(isosign_memory){sm, CRYPTO_BYTES}, MEMORY(token), MEMORY(secret), &digest, entropy);
  wipe(secret, sizeof secret);
  wipe(entropy, sizeof entropy);
  *smlen = failed ? 0 : CRYPTO_BYTES + mlen;
  return -failed;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm, unsigned long long smlen,
                     const unsigned char *pk) {
  _Alignas(ISOSIGN_ALIGNMENT) uint8_t scratch[ROOM(SCRATCH)];
  *mlen = 0;
  if (smlen < CRYPTO_BYTES)
    return -1;
  isosign_digest digest = digest_of(sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES);
  if (isosign_verify_digest(isosign_find(CRYPTO_ALGNAME), (isosign_bytes){pk, CRYPTO_PUBLICKEYBYTES}, &digest,
                            (isosign_bytes){sm, CRYPTO_BYTES}, (isosign_bytes){0}, MEMORY(scratch)))
    return -1;
  *mlen = smlen - CRYPTO_BYTES;
  memmove(m, sm + CRYPTO_BYTES, *mlen);
  return 0;
}
