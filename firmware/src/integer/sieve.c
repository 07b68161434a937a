/* One table serves every parameter set. */
#include "integer/sieve.h"

const prime_pair sieve_primes[] = {
#include "integer/sieve_primes.inc"
};
