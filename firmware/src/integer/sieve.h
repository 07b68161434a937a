/* Trial division of a secret number by small primes. Every product is of two 32-bit numbers: on the A53 and the A57,
   four of those take less time than the one product of two words that they would make up. */
#pragma once

#include "integer/capacity.h"
#include "integer/window.h"

/* tools/generate/sieve.py has the same numbers. */
enum {
  SIEVE_DIGIT_BITS = 62, /* the number is read in digits of this size */
  SIEVE_BATCH = 4,       /* pairs that are tried together, so that no product waits for another */
};

#define SIEVE_DIGITS(bits) (((bits) + SIEVE_DIGIT_BITS - 1) / SIEVE_DIGIT_BITS)

/* Two odd primes below 2^15. */
typedef struct {
  uint32_t weights[2];               /* 2^SIEVE_DIGIT_BITS, and 2^32 times that, mod the product */
  uint32_t product, product_inverse; /* -1/product mod 2^32 */
  uint32_t inverses[2];              /* 1/prime mod 2^32 */
  uint32_t multiples[2];             /* how many multiples of the prime are below 2^32, with zero */
} prime_pair;

/* The smallest odd primes, in order. */
extern const prime_pair sieve_primes[];

/* sum + a*b, as one instruction. Left to itself, GCC masks the word that `a` came from and takes the slow product, and
   moves the addition away from it. */
static inline word add_short_product(word sum, uint32_t a, uint32_t b) {
  __asm__("" : "+r"(a));
  sum += (word)a * b;
  __asm__("" : "+r"(sum));
  return sum;
}

/* Whether a prime of the batch divides a number plus its pair's offset. The number's highest digit comes first. */
__attribute__((always_inline)) static inline mask sieve_finds_factor(const prime_pair *pairs, const uint32_t *offsets,
                                                                     const word *digits, const size_t count) {
  /* Horner's rule, mod each pair's product. A sum moves up a digit when each of its halves is multiplied by its weight.
     The weights are below 2^30, so it stays below 2^63 + 2^62. */
  word sums[SIEVE_BATCH];
  UNROLLED (size_t k = 0; k < SIEVE_BATCH; k++)
    sums[k] = digits[0];
  UNROLLED (size_t i = 1; i < count; i++) {
    const word digit = digits[i];
    UNROLLED (size_t k = 0; k < SIEVE_BATCH; k++) {
      word with_high = add_short_product(digit, (uint32_t)(sums[k] >> 32), pairs[k].weights[1]);
      sums[k] = add_short_product(with_high, (uint32_t)sums[k], pairs[k].weights[0]);
    }
  }

  word any_divides = 0;
  UNROLLED (size_t k = 0; k < SIEVE_BATCH; k++) {
    /* Montgomery's reduction leaves the sum over 2^32, in 32 bits. */
    word sum = sums[k] + offsets[k];
    uint32_t quotient = (uint32_t)sum * pairs[k].product_inverse;
    uint32_t rest = (uint32_t)(add_short_product(sum, quotient, pairs[k].product) >> 32);

    /* The inverse of a prime takes its multiples to their quotients, and so all other numbers to larger ones. */
    UNROLLED (size_t i = 0; i < 2; i++)
      any_divides |= (word)(uint32_t)(rest * pairs[k].inverses[i]) - pairs[k].multiples[i];
  }
  return mask_from_bit(any_divides >> 63);
}

/* Whether no prime of the first `size` pairs divides a + offset, for an `a` below 2^bits. Each pair has its own offset,
   below its product; NULL stands for zeros. For a constant size of whole batches, and a constant number of bits. Time
   depends on which batch rejected a, and is the same for every a that passes. */
__attribute__((always_inline)) static inline bool sieve_passes(const word *a, const size_t bits, const size_t size,
                                                               const uint32_t *offsets) {
  static const uint32_t zeros[SIEVE_BATCH];
  const size_t count = SIEVE_DIGITS(bits);
  word digits[SIEVE_DIGITS(PRIME_MAX_BITS)];
  UNROLLED (size_t i = 0; i < count; i++)
    digits[count - 1 - i] = words_window(a, WORDS_FOR(bits), SIEVE_DIGIT_BITS * i, SIEVE_DIGIT_BITS);

  for (size_t i = 0; i < size; i += SIEVE_BATCH)
    if (reveal(sieve_finds_factor(&sieve_primes[i], offsets ? &offsets[i] : zeros, digits, count)))
      return false; /* it stops early only to reject */
  return true;
}
