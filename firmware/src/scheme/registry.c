/* Lists the schemes that the build chose. CMake writes sets.inc, one SET(prime, family) a line. */
#include <string.h>

#include "base/prime.h"
#include "scheme/scheme.h"

#define SET(prime, family) extern const scheme *const prime##_##family##_schemes[];
#include "sets.inc"
#undef SET

const scheme *scheme_at(size_t index) {
#define SET(prime, family) prime##_##family##_schemes,
  static const scheme *const *const sets[] = {
#include "sets.inc"
      NULL};
  for (size_t set = 0; sets[set]; set++)
    for (const scheme *const *member = sets[set]; *member; member++)
      if (index-- == 0)
        return *member;
  return NULL;
}

const scheme *scheme_named(bytes name) {
  for (size_t i = 0;; i++) {
    const scheme *candidate = scheme_at(i);
    if (!candidate || bytes_match(name, (bytes){(const uint8_t *)candidate->name, strlen(candidate->name)}))
      return candidate;
  }
}
