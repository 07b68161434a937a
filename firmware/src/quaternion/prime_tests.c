/* The loops of a test for primes are unrolled, so each size has functions of its own. */
#include "quaternion/prime_tests.h"

#include "integer/sieve.h"
#include "montgomery_params.h"
#include "quaternion/constants.h"
#include "sieve_table.h"

bool passes_degree_sieve(const word *n) {
  return sieve_passes(n, DEGREE_BITS, DEGREE_SIEVE_SIZE, NULL);
}

bool passes_token_sieve(const word *n) {
  return sieve_passes(n, TOKEN_PRIME_BITS, TOKEN_SIEVE_SIZE, NULL);
}

/* A prime divides 4*D^2 - p*sum just when sum = 4*D^2/p modulo it, so the offsets are the opposites of those values. */
bool passes_key_sieve(const word *sum) {
  static const uint32_t offsets[] = KEY_SIEVE_OFFSETS;
  return sieve_passes(sum, 2 * (size_t)KEY_PART_BITS, KEY_SIEVE_SIZE, offsets);
}

/* Each defines one function of a prime_test. */
#define SQUARE_IN_C(name, size)                                                                                        \
  static void square_##name(montgomery_lanes *lanes) {                                                                 \
    montgomery_square(lanes, size);                                                                                    \
  }
#define WINDOW_IN_C(name)                                                                                              \
  static void window_##name(montgomery_lanes *lanes) {                                                                 \
    for (int i = 0; i < PRIME_WINDOW; i++)                                                                             \
      square_##name(lanes);                                                                                            \
  }

#ifdef ISOSIGN_MONTGOMERY_ROUTINES
#define SQUARE(name, size) void square_##name(montgomery_lanes *lanes) PER_PRIME(routine_square_##name);
#define FAST_WINDOW(name) void window_##name(montgomery_lanes *lanes) PER_PRIME(routine_window_##name);
#define KEY_LANES KEY_ROUTINE_LANES
#else
#define SQUARE SQUARE_IN_C
#define FAST_WINDOW WINDOW_IN_C
#define KEY_LANES 2
#endif

#define PRIME_TEST(name, size, lane_count, WINDOW)                                                                     \
  _Static_assert((size) <= PRIME_MAX_BITS, "the candidates must fit");                                                 \
  SQUARE(name, size)                                                                                                   \
  WINDOW(name)                                                                                                         \
  static void shift_##name(montgomery_lanes *lanes, const uint32_t factors[]) {                                        \
    montgomery_shift(lanes, factors, size, lane_count);                                                                \
  }                                                                                                                    \
  const prime_test name##_prime_test = {.bits = (size),                                                                \
                                        .lanes = (lane_count),                                                         \
                                        .square = square_##name,                                                       \
                                        .square_window = window_##name,                                                \
                                        .shift = shift_##name}

/* The sampler must draw the same candidates on every CPU, or one stream could give a token two different responses. So
   its number of lanes is fixed. */
PRIME_TEST(degree, DEGREE_BITS, 2, FAST_WINDOW);
PRIME_TEST(token, TOKEN_PRIME_BITS, 2, WINDOW_IN_C);
PRIME_TEST(key, KEY_PRIME_BITS, KEY_LANES, WINDOW_IN_C);
