/* The three sizes at which the scheme looks for primes. */
#pragma once

#include "base/prime.h"
#include "integer/prime.h"

/* For numbers below 2^DEGREE_BITS, 2^TOKEN_PRIME_BITS and 2^KEY_PRIME_BITS: for degrees, and for the two kinds of
   gamma. */
extern const prime_test degree_prime_test PER_PRIME(degree_prime_test);
extern const prime_test token_prime_test PER_PRIME(token_prime_test);
extern const prime_test key_prime_test PER_PRIME(key_prime_test);

/* The sieves that come before them say whether a candidate has no small prime factor. A key's candidate is
   4*D^2 - p*sum, and its sieve takes the sum, which is half as long. */
bool passes_degree_sieve(const word *n) PER_PRIME(passes_degree_sieve);
bool passes_token_sieve(const word *n) PER_PRIME(passes_token_sieve);
bool passes_key_sieve(const word *sum) PER_PRIME(passes_key_sieve);
