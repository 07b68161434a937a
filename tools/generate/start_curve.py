"""The fixed bases of E0: y^2 = x^3 + x, as quaternion/endomorphism.h defines them, and their pairings."""

from itertools import count

from .curves import Curve, Fp2, Point
from .emit import braces, define, header, words
from .generators import comb, finite
from .primes import Prime, words_for
from .quaternion import eigenvalue
from .torsion import Group, groups_of

Fp4 = tuple[Fp2, Fp2]
"""a + b*w, where w^2 is not a square in Fp2."""


def apply_i(point: Point) -> Point:
    x, y = point
    return -x, y * Fp2(x.p, 0, 1)


def apply_omega(point: Point) -> Point:
    """(i + j)/2, which is i + j at a half of the point. That half lies over Fp4."""
    x, y = point
    zero, i = Fp2(x.p, 0), Fp2(x.p, 0, 1)
    w_squared = next(i + k for k in count(1) if (i + k).sqrt() is None)
    w_to_p = w_squared ** ((x.p - 1) // 2)

    def add(a: Fp4, b: Fp4, sign: int = 1) -> Fp4:
        return a[0] + b[0] * sign, a[1] + b[1] * sign

    def mul(a: Fp4, b: Fp4) -> Fp4:
        return a[0] * b[0] + a[1] * b[1] * w_squared, a[0] * b[1] + a[1] * b[0]

    def div(a: Fp4, b: Fp4) -> Fp4:
        top, bottom = (mul(value, (b[0], -b[1])) for value in (a, b))
        return top[0] / bottom[0], top[1] / bottom[0]

    def root(a: Fp2) -> Fp4:
        return a.sqrt() or zero, (a / w_squared).sqrt() or zero

    r1, r2 = root(x), root(x - i)
    r3 = div((y, zero), mul(r1, r2))
    half_x = mul(add(r1, r2), add(r1, r3))
    half_y = mul(half_x, add(r2, r3))
    x1, y1 = (-half_x[0], -half_x[1]), mul(half_y, (i, zero))
    x2, y2 = ((a.conjugate(), b.conjugate() * w_to_p) for a, b in (half_x, half_y))
    slope = div(add(y2, y1, -1), add(x2, x1, -1))
    x3 = add(mul(slope, slope), add(x1, x2), -1)
    return x3[0], add(mul(slope, add(x1, x3, -1)), y1, -1)[0]


def fixed_basis(prime: Prime, curve: Curve, base: int, order: int) -> tuple[Point, Point]:
    p, factor = prime.p, eigenvalue(prime, base, order)
    points = filter(None, (curve.multiply(curve.lift(Fp2(p, k, 1)), (p + 1) // order) for k in count(1)))
    images = (curve.subtract(apply_omega(point), curve.multiply(apply_i(point), factor)) for point in points)
    first = finite(next(image for image in images if (last := curve.multiply(image, order // base)) and last[0]))
    return first, finite(curve.add(first, apply_i(first)))


def miller(curve: Curve, order: int, point: Point, at: Point) -> Fp2:
    """The function with the divisor order*(point) - order*(identity)."""
    value, multiple = Fp2(curve.a.p, 1), point
    for bit in f"{order:b}"[1:]:
        value *= value
        for other in (multiple, point)[: 1 + int(bit)]:
            (x, y), total = multiple, curve.add(multiple, other)
            if total is None:
                return value * (at[0] - x)
            slope = (total[1] + y) / (x - total[0]) if total[0] != x else (x * (x * 3 + curve.a * 2) + 1) / (y * 2)
            value *= (at[1] - y - slope * (at[0] - x)) / (at[0] - total[0])
            multiple = total
    raise ValueError("the point does not have that order")


def outputs(prime: Prime) -> dict[str, str]:
    if "signhd" not in prime.families:
        return {}
    curve = Curve(Fp2(prime.p, 0))
    two, three = groups_of(prime).values()
    combs, probes, weil, tate = [], [], [], []
    for group, exponent in ((two, prime.e2), (three, prime.e3)):
        order = group.base**exponent
        basis = fixed_basis(prime, curve, group.base, order)
        combs.append(comb(prime, curve, *basis, (order - 1).bit_length()))
        first, second = (finite(curve.multiply(point, order // group.order)) for point in basis)
        probes.append(second)
        ratio = miller(curve, group.order, first, second) / miller(curve, group.order, second, first)
        logarithm = group.logarithm(-ratio if group.base == 3 else ratio)
        weil.append(logarithm)
        tate.append(logarithm * group.cofactor * (group.base - 1))

    def residue(value: int, group: Group) -> str:
        return braces([words(value % group.order, words_for(group.order.bit_length()))])

    inverse = pow(three.order, -1, two.order)
    summed = finite(curve.add(curve.multiply(probes[0], inverse), probes[1]))
    lines = [
        "/* Each list has the 2-power torsion, then the 3-power torsion. The basis (P, Q), for curve/comb.h: */",
        define("START_COMBS", braces(combs)),
        "/* With (P', Q') its multiple that is a basis of two_torsion or three_torsion: x(Q'), and the logarithms",
        "   of their Weil pairing and of their pairing by tate_pairings. */",
        define("START_PROBES", braces(x.constant(prime) for x, _ in probes)),
        define("START_WEIL_PAIRINGS", braces(map(residue, weil, (two, three)))),
        define("START_TATE_PAIRINGS", braces(map(residue, tate, (two, three)))),
        "/* x of [1/D3] of the first Q' plus the second. Then the logarithm of the pairing by tate_pairings of the",
        "   first P' with that point. */",
        define("START_SUM_PROBE", summed[0].constant(prime)),
        define("START_SUM_PAIRING", residue(tate[0] * inverse, two)),
    ]
    return header(prime, "start_curve.h", "The fixed bases of E0.", lines)
