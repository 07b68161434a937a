"""The isogenies from E0: y^2 = x^3 + x whose degree is the cofactor c of p + 1, for scheme/signhd/cofactor.c."""

from itertools import count, product

from .curves import Curve, Fp2, Point
from .emit import braces, define, header
from .generators import finite
from .levels import require_needs
from .primes import Prime
from .start_curve import apply_i


def kernel_of(curve: Curve, a: int, b: int, points: list[Point]) -> Point:
    """A generator of the kernel of a + bi + j in E0[c]. That kernel is the image of the conjugate, a - bi - j."""

    def image(point: Point) -> Point | None:
        frobenius = (point[0].conjugate(), point[1].conjugate())
        return curve.subtract(curve.subtract(curve.multiply(point, a), curve.multiply(apply_i(point), b)), frobenius)

    return next(filter(None, map(image, points)))


def torsion_basis(curve: Curve, p: int, order: int) -> list[Point]:
    """Two points that generate E0[order], for a prime order."""
    points = filter(None, (curve.multiply(curve.lift(Fp2(p, k, 1)), (p + 1) // order) for k in count(1)))
    first = next(points)
    multiples = [curve.multiply(first, k) for k in range(order)]
    return [first, next(point for point in points if point not in multiples)]


def codomain(kernel_xs: list[Fp2]) -> Fp2:
    """The coefficient A of E0's quotient, where the list has one of each pair of opposite points of the kernel."""
    one = Fp2(kernel_xs[0].p, 1)
    result = sum((one / x - x for x in kernel_xs), one - 1) * 6
    for x in kernel_xs:
        result *= x * x
    return result


def outputs(prime: Prime) -> dict[str, str]:
    if "signhd" not in prime.families:
        return {}
    require_needs(prime)
    c = prime.cofactor
    curve = Curve(Fp2(prime.p, 0))
    basis = torsion_basis(curve, prime.p, c)
    entries = []
    for b, a in product(range(c), repeat=2):
        if (a * a + b * b + prime.p) % c == 0:  # c divides the degree of a + bi + j
            generator = kernel_of(curve, a, b, basis)
            xs = [finite(curve.multiply(generator, k))[0] for k in range(1, (c + 1) // 2)]
            entries.append(braces([a + c * b, braces(value.constant(prime) for value in [*xs, codomain(xs)])]))
    about = "The isogenies of degree c from E0, as initialisers of listed_isogeny."
    return header(prime, "cofactor_isogenies.h", about, [define("COFACTOR_ISOGENIES", braces(entries))])
