/* The Tate and Weil pairings in E[N], from the cubical ladder of Pope, Reijnders, Robert, Sferlazza and Smith. The
   curve is affine. e is the Weil pairing, with Miller's convention: e(P, Q) = (-1)^N * f_P(Q)/f_Q(P). */
#pragma once

#include "curve/affine.h"
#include "curve/group.h"

enum { PAIRING_MAX_POINTS = 5 };

/* out[k] = e(point, [(p + 1)/N]others[k]) for N even, and its square for N odd, on a curve with (p + 1)^2 points.
   `point` has order N. The others have any order, so they need no projection into E[N]; each differs from the point,
   its opposite and (0, 0), also after the point is subtracted. */
void tate_pairings(fp2 *out, const affine_point *point, const affine_point *others, size_t count,
                   const torsion_group *group, const curve *e) PER_PRIME(tate_pairings);

/* The pairings in both groups from one ladder, for a point whose order is the product of theirs. With D3 the order of
   three_torsion, the first `three_count` others have the order D3. Their results are the pairings with the point's part
   in that group, all raised to one fixed power that is prime to 3. The rest are those in two_torsion of [D3]point. */
void tate_pairings_mixed(fp2 *out, const affine_point *point, const affine_point *others, size_t three_count,
                         size_t count, const curve *e) PER_PRIME(tate_pairings_mixed);

/* Whether [(p + 1)/3]X is a multiple of `point`, which has order 3, on a curve with (p + 1)^2 points. X is a point of
   the curve with this x, other than such a multiple. It takes less than half the time of finding [(p + 1)/3]X. */
mask pairs_trivially_mod_3(const xpoint *point, const fp2 *x, const curve *e) PER_PRIME(pairs_trivially_mod_3);

/* Returns whether both points have order N, which is even; if so, and they are a basis, out = e(basis[0], basis[1]). */
mask weil_pairing(fp2 *out, const affine_point basis[2], const torsion_group *group, const curve *e)
    PER_PRIME(weil_pairing);
