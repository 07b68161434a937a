"""Optimal strategies for chains of isogenies, by De Feo, Jao and Plut's dynamic programme [SIUS, §3.3].

To take n steps from a generator, multiply it until it is good for only the first s, and take those while the generator
is pushed through them. Its image is then good for the other n - s. Each n has a best s, which curve/multiples.c reads.
"""

from .emit import braces, define, header
from .primes import Prime

# Costs in field products. They only steer the strategy, and no result depends on them.
SQUARE, SUM, REDUCTION, INVERSION = 0.75, 0.03, 0.06, 38

DOUBLE = 4 + 2 * SQUARE + 3 * SUM
ADD = 4 + 2 * SQUARE + 2 * SUM

# For each degree, the cost of multiplying a point by it and of pushing a point through a step. Then that of a step's
# codomain, where it is needed only on a curve on which a point is multiplied.
COSTS = {
    4: (2 * DOUBLE, 6 + 2 * SQUARE + 4 * SUM, 3 * SQUARE + SUM),
    3: (7 + 5 * SQUARE + 7 * SUM + REDUCTION, 4 + 2 * SQUARE + 2 * SUM, 2 + 3 * SQUARE + 10 * SUM + 2 * REDUCTION),
    5: (DOUBLE + 2 * ADD, 5 + 5 * SQUARE + 6 * SUM + REDUCTION, 0),
}


def splits(steps: int, multiply: float, push: float, codomain: float = 0) -> list[int]:
    """Entry n says how many of n steps to take with a multiple of the generator, while the generator is pushed."""
    costs, best = [0.0, 0.0], [0, 0]
    for n in range(2, steps + 1):
        cost, split = min(
            (costs[s] + costs[n - s] + (n - s) * multiply + s * push + codomain * (n - s > 1), s) for s in range(1, n)
        )
        costs.append(cost)
        best.append(split)
    return best


def depth(strategy: list[int]) -> int:
    """The most points that any chain on this strategy holds at once."""
    depths = [0, 1]
    for n, split in enumerate(strategy[2:], 2):
        depths.append(max(1 + depths[split], depths[n - split]))
    return max(depths)


def outputs(prime: Prime) -> dict[str, str]:
    lengths = {4: (prime.e2 + 1) // 2, 3: prime.e3, 5: prime.e5}
    strategies = {degree: splits(length, *COSTS[degree]) for degree, length in lengths.items()}
    lines = [
        define("STRATEGY_DEPTH", max(map(depth, strategies.values()))),
        # An affine curve saves a product in each multiplication by the prime, so from this many it repays an inversion.
        define("STRATEGY_AFFINE_FROM", INVERSION + 4),
        *(define(f"STRATEGY_{degree}", braces(strategy)) for degree, strategy in strategies.items()),
    ]
    about = "By degree: of n steps, how many a chain takes first, with a multiple of the generator."
    return header(prime, "strategies.h", about, lines)
