/* Primes that are 5 mod 8. Modulo such a prime 2 is not a square, so 2^((n-1)/4) is a square root of -1. One power
   therefore both tests n, as a strong probable prime to base 2, and gives what Cornacchia's algorithm needs. */
#pragma once

#include "integer/montgomery.h"

/* The bits of the exponent that one shift adds. It takes a value below 3n to below 2^9 n, and as R >= 2^12 n, three
   squarings bring that back. tools/generate/montgomery.py has the same number. */
enum { PRIME_WINDOW = 3 };

enum { PRIME_MAX_LANES = 3 };

/* How to test numbers below 2^bits, which have WORDS_FOR(bits) words. */
typedef struct {
  size_t bits;
  unsigned lanes;                                 /* how many numbers these functions take at once: 2 or 3 */
  void (*square)(montgomery_lanes *lanes);        /* montgomery_square at that size */
  void (*square_window)(montgomery_lanes *lanes); /* the same, PRIME_WINDOW times */
  void (*shift)(montgomery_lanes *lanes, const uint32_t factors[]); /* montgomery_shift at that size */
} prime_test;

/* Draws a random n = 5 mod 8 that has passed a sieve, and keeps what it came from in a slot, of which there is one for
   each lane. Returns false to end the search. */
typedef bool candidate_source(word *n, unsigned slot, void *context);

/* Returns the slot of the first prime drawn, or -1 if the source ended. Unless `root` is NULL, root^2 = -1 modulo that
   prime. It fills every lane before a test, so it may have drawn further. Not for an adversary's numbers. Time depends
   on the number of rejected candidates, and not on the prime. */
int prime_search(word *root, const prime_test *test, candidate_source *draw, void *context);

/* Whether any n is 5 mod 8 and passes the Baillie-PSW test, for which no composite is known. If so, root^2 = -1 mod n,
 * and root < n. */
bool is_prime_5_mod_8_var(word *root, const word *n, const prime_test *test);
