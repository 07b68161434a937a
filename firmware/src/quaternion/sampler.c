/* Rejection sampling in the ellipsoid q < 2^e. docs/signhd-quaternion.md argues step by step that it is uniform.

   Only one point of the lattice in 36 has the wanted q mod 24, so a point is put together from two independent draws.
   Its *class* is its four coordinates mod 24, and is uniform among the classes that have the wanted q mod 24. Its
   *cell* says where it lies: each coordinate has a window around the ellipsoid's axis, cut into runs of 24 integers,
   and the cell picks one run in each window, uniformly. A run holds exactly one integer of each class, and the windows
   cover the ellipsoid. So every point of the ellipsoid with the wanted q mod 24 comes from exactly one cell and one
   class, and all of them are equally likely. */
#include "quaternion/sampler.h"

#include "quaternion/degree.h"
#include "quaternion/prime_tests.h"

#include <string.h>

_Static_assert(DEGREE_BITS % 2 == 0, "only then does 3 divide 2^e - q for q = 1 mod 3");

enum {
  PERIOD = 24,
  DRAW_BITS = 16,  /* of randomness, for the run of one window */
  RATIO_BITS = 14, /* the fractional bits of a distance from the axis, over the window's half-width */
};

/* The window of one coordinate. */
typedef struct {
  uint32_t runs;
  uint32_t uneven;     /* 2^DRAW_BITS mod runs */
  int32_t half_width;  /* rounded down to an integer */
  uint32_t reciprocal; /* 2^31/(half_width + 1), rounded down */
} window;

typedef struct {
  int32_t x[RANK];
  word q[FORM_WORDS];
} point;

typedef struct {
  const ellipsoid *ellipsoid;
  norm_rule rule;
  unsigned budget;
  uint32_t form[FORM_TERMS]; /* congruent to the ellipsoid's mod 24, and below 2^7 */
  window windows[RANK];
  point points[2]; /* the candidates in prime_search's two slots */

  xof *random;
  uint8_t bytes[128]; /* read ahead from `random`, since a call for each byte would cost more than the hash */
  size_t bytes_left;
} sampler;

/* A number that is congruent to the first mod 8 and to the second mod 3: 9 and 16 are 1 and 0 mod 8, and 0 and 1
   mod 3. */
static uint32_t combine(uint32_t mod_8, uint32_t mod_3) {
  return 9 * mod_8 + 16 * mod_3;
}

/* floor(a/24). */
static uint32_t periods_in(uint32_t a) {
  return third_of(a >> 3);
}

static uint32_t mod_3(uint32_t a) {
  return a - 3 * third_of(a);
}

/* a mod 3, for a in two's complement. Read as unsigned, a negative a is too large by 2^(64*FORM_WORDS), which is 1
   mod 3. Adding 2 takes that away. */
static uint32_t signed_mod_3(const word a[FORM_WORDS]) {
  uint32_t negative = (uint32_t)(a[FORM_WORDS - 1] >> 63);
  return mod_3(words_mod_3(a, FORM_WORDS) + 2 * negative);
}

/* Divides without the divide instruction, whose time depends on its operands. */
static void divide(word *quotient, word *remainder, word a, word b) {
  divisor by;
  divisor_prepare(&by, &b, 1, 1);
  words_divide(quotient, remainder, &a, 1, &by);
}

static window window_of(fixed half_width) {
  /* A window starts at the floor of its lower edge, so it needs up to this many integers to pass the upper one. */
  uint32_t integers = (uint32_t)(2 * half_width >> FIXED_BITS) + 2;
  window result = {.runs = periods_in(integers + PERIOD - 1), .half_width = (int32_t)(half_width >> FIXED_BITS)};
  word uneven, reciprocal;
  divide(NULL, &uneven, 1 << DRAW_BITS, result.runs);
  divide(&reciprocal, NULL, (word)1 << 31, (word)result.half_width + 1);
  result.uneven = (uint32_t)uneven;
  result.reciprocal = (uint32_t)reciprocal;
  return result;
}

static void prepare(sampler *self) {
  for (size_t term = 0; term < FORM_TERMS; term++) {
    const word *coefficient = self->ellipsoid->form[term];
    self->form[term] = combine(coefficient[0] % 8, signed_mod_3(coefficient));
  }
  for (size_t i = 0; i < RANK; i++)
    self->windows[i] = window_of(self->ellipsoid->half_width[i]);
}

/* The next `size` random bytes. */
static inline const uint8_t *draw_bytes(sampler *self, size_t size) {
  if (self->bytes_left < size) {
    xof_squeeze(self->random, self->bytes, sizeof self->bytes);
    self->bytes_left = sizeof self->bytes;
  }
  self->bytes_left -= size;
  return self->bytes + self->bytes_left;
}

/* Draws a run of each window. Returns whether the draw is fair. */
static inline mask draw_cell(uint32_t cell[RANK], sampler *self) {
  uint16_t draws[RANK];
  memcpy(draws, draw_bytes(self, sizeof draws), sizeof draws);
  uint32_t unfair = 0;
  UNROLLED (size_t i = 0; i < RANK; i++) {
    /* The high half of the product is uniform below `runs` once the `uneven` lowest values of its low half are
       refused. The subtraction sets the top bit for those. */
    uint32_t product = draws[i] * self->windows[i].runs;
    cell[i] = product >> DRAW_BITS;
    unfair |= (product % (1 << DRAW_BITS)) - self->windows[i].uneven;
  }
  return ~mask_from_bit(unfair >> 31);
}

/* False only for a cell that lies wholly outside the ellipsoid. Most cells do, and are rejected here before their class
   is drawn or any long number is touched. */
static inline mask may_meet_ellipsoid(const uint32_t cell[RANK], const sampler *self) {
  uint32_t sum_of_squares = 0;
  UNROLLED (size_t i = 0; i < RANK; i++) {
    /* A lower bound on the distance of the run's points from the true axis. Two numbers were rounded down to place the
       run, so its points lie within PERIOD/2 + 2 of `middle`. */
    const window *range = &self->windows[i];
    int32_t middle = (int32_t)(PERIOD * cell[i]) + PERIOD / 2 - range->half_width;
    int32_t axis_error = 1 + (range->half_width >> (AXIS_PRECISION_BITS - 1));
    int32_t magnitude = middle ^ (middle >> 31); /* |middle|, or one less */
    int32_t distance = magnitude - (PERIOD / 2 + 2) - axis_error;
    distance &= ~(distance >> 31); /* 0 in place of a negative number */

    /* The ellipsoid is where the squares of distance/radius sum to less than 1. Each radius is below its half-width,
       so this ratio errs on the small side. It is at most 1. */
    uint32_t ratio = (uint32_t)distance * range->reciprocal >> (31 - RATIO_BITS);
    sum_of_squares += ratio * ratio;
  }
  return mask_is_zero(sum_of_squares >> (2 * RATIO_BITS));
}

/* A number congruent to q mod 24, for coordinates below 8. */
static inline uint32_t small_norm(const sampler *self, const uint32_t x[RANK]) {
  const uint32_t *coefficient = self->form;
  uint32_t q = 0;
  UNROLLED (size_t i = 0; i < RANK; i++) {
    uint32_t row = 0;
    UNROLLED (size_t j = i; j < RANK; j++)
      row += *coefficient++ * x[j];
    q += row * x[i];
  }
  return q;
}

/* In some basis mod 8 and mod 3, q is the determinant of a 2x2 matrix. So the next two functions accept at the same
   rate in every lattice, and what they reveal is independent of it. */

/* Draws coordinates mod 8 with an odd q = wanted, a bit of each at a time. Where q is odd its gradient is not zero
   mod 2, so exactly half of the 16 ways to add the next bits are right, whatever the earlier bits were. That makes the
   result uniform. */
static void draw_class_mod_8(uint32_t x[RANK], uint32_t wanted, sampler *self) {
  memset(x, 0, RANK * sizeof *x);
  for (uint32_t place = 1; place < 8; place *= 2) {
    do {
      uint32_t bits = *draw_bytes(self, 1) * place;
      UNROLLED (size_t i = 0; i < RANK; i++)
        x[i] = (x[i] & ~place) | (bits >> i & place);
    } while (!reveal(mask_is_zero((small_norm(self, x) - wanted) & place))); /* rejects these bits */
  }
}

/* Draws coordinates mod 3 with q = 2. A byte below 3^5 has uniform digits in base 3. */
static void draw_class_mod_3(uint32_t x[RANK], sampler *self) {
  mask accepted;
  do {
    uint32_t byte = *draw_bytes(self, 1), rest = byte;
    UNROLLED (size_t i = 0; i < RANK; i++, rest = third_of(rest))
      x[i] = mod_3(rest);
    accepted = word_less(byte, 243) & mask_is_zero(mod_3(small_norm(self, x)) - 2);
  } while (!reveal(accepted)); /* rejects a class */
}

/* Draws a class, and finds its point in the cell. Returns whether q is in range. */
static mask draw_point(point *out, const uint32_t cell[RANK], sampler *self) {
  uint32_t class_mod_8[RANK], class_mod_3[RANK];
  draw_class_mod_8(class_mod_8, self->rule == PRIME_NORM ? 5 : 3, self); /* 2^e - q is 5 mod 8 for q = 3 */
  draw_class_mod_3(class_mod_3, self);

  /* The axis of each coordinate depends on the later ones, so the last comes first. */
  for (size_t i = RANK; i-- > 0;) {
    fixed lower_edge = -self->ellipsoid->half_width[i];
    for (size_t j = i + 1; j < RANK; j++)
      lower_edge -= self->ellipsoid->basis.shape.mu[j][i] * out->x[j];
    int32_t run_start = (int32_t)(lower_edge >> FIXED_BITS) + (int32_t)(PERIOD * cell[i]);

    /* The class is (class - run_start) mod 24 past the start. A multiple of 24 keeps that difference positive. */
    uint32_t gap = combine(class_mod_8[i], class_mod_3[i]) + (PERIOD << COORDINATE_BITS) - (uint32_t)run_start;
    out->x[i] = run_start + (int32_t)(gap - PERIOD * periods_in(gap));
  }
  ellipsoid_norm(out->q, self->ellipsoid, out->x);
  return degree_in_range(out->q, FORM_WORDS);
}

/* Sets n to the number that must be prime for this point. Returns whether it passes the sieve. */
static bool sieve_point(word *n, const point *candidate, norm_rule rule) {
  if (rule == PRIME_NORM)
    memcpy(n, candidate->q, DEGREE_WORDS * sizeof *n);
  else
    degree_complement(n, candidate->q);
  return passes_degree_sieve(n);
}

/* The candidate_source of the search for a prime. Each decision rejects a point, and the next point is drawn afresh. */
static bool draw_candidate(word *n, unsigned slot, void *context) {
  sampler *self = context;
  point *candidate = &self->points[slot];
  uint32_t cell[RANK];
  while (self->budget > 0) {
    self->budget--;
    mask fair = draw_cell(cell, self);
    if (reveal(fair & may_meet_ellipsoid(cell, self)) && reveal(draw_point(candidate, cell, self)) &&
        sieve_point(n, candidate, self->rule))
      return true;
  }
  return false;
}

/* The binary algorithm, for an odd a and both below 2^COORDINATE_BITS. Each step takes a bit off a or off b. */
static word odd_gcd(word a, word b) {
  for (int step = 0; step < 2 * COORDINATE_BITS; step++) {
    mask odd = mask_from_bit(b), swap = odd & word_less(b, a);
    word smaller = mask_select(swap, b, a), larger = mask_select(swap, a, b);
    b = (larger - (odd & smaller)) >> 1;
    a = smaller;
  }
  return a;
}

/* Whether the coordinates are coprime. As q is odd, so is one of them, and the gcd starts from that one. */
static mask is_primitive(const point *candidate) {
  word sizes[RANK], gcd = 1;
  for (size_t i = 0; i < RANK; i++) {
    sizes[i] = (word)candidate->x[i];
    words_negate_if(&sizes[i], words_bit(&sizes[i], 63), &sizes[i], 1);
    gcd = mask_select(mask_from_bit(sizes[i]), sizes[i], gcd);
  }
  for (size_t i = 0; i < RANK; i++)
    gcd = odd_gcd(gcd, sizes[i]);
  return mask_is_zero(gcd - 1);
}

bool ellipsoid_sample(endomorphism *out, word q[DEGREE_WORDS], const ellipsoid *self, norm_rule rule, unsigned budget,
                      xof *random) {
  sampler state = {.ellipsoid = self, .rule = rule, .budget = budget, .random = random};
  prepare(&state);
  int slot;
  do
    slot = prime_search(NULL, &degree_prime_test, draw_candidate, &state);
  while (slot >= 0 && !reveal(is_primitive(&state.points[slot]))); /* rejects a point */

  if (slot >= 0) {
    ellipsoid_member(out, self, state.points[slot].x);
    memcpy(q, state.points[slot].q, DEGREE_WORDS * sizeof *q);
  }
  wipe(&state, sizeof state);
  return slot >= 0;
}

bool member_search_run(member_search *self, word q[DEGREE_WORDS], norm_rule rule, xof *random) {
  enum { BUDGET = 48 * DEGREE_BITS }; /* a search takes about DEGREE_BITS cells in the mean */
  return reveal(ellipsoid_make(&self->ellipsoid, &self->lattice, USUAL_SWEEPS)) && /* discards the token */
         ellipsoid_sample(&self->found, q, &self->ellipsoid, rule, BUDGET, random);
}
