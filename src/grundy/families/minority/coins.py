"""One turn of agents who pick their rooms at random, exactly."""

from fractions import Fraction
from itertools import accumulate
from math import comb

from grundy.limits.budget import Budget

__all__ = ["chance_of_winning"]


def chance_of_winning(agents: int, choices: int, empty_wins: bool, budget: Budget) -> Fraction:
    """Return a given agent's chance, which is the mean size of the winning room over `agents`.

    That mean is the sum over m >= 1 of the chance that each room that counts has m agents or more.
    `ways[n]` counts how n agents fill so many given `rooms` like that: the last agent joins one
    that has m without it, or one with just m - 1 others.

    >>> chance_of_winning(5, 3, False, Budget())
    Fraction(7, 27)
    """
    total, company = 0, [1] * agents  # company[n] is comb(n, m - 1)
    for m in range(1, agents + 1):
        budget.tick("counting", m, agents)
        ways, most = [0] * m + [1] * (agents + 1 - m), min(choices, agents // m)
        if not empty_wins:
            total += choices
        for rooms in range(2, most + 1):
            fewer, ways = ways, [0] * (agents + 1)
            for n in range(rooms * m, agents + 1):
                ways[n] = rooms * (ways[n - 1] + company[n - 1] * fewer[n - m])
            if rooms == choices or not empty_wins:
                total += comb(choices, rooms) * ways[agents]
        company = [0, *accumulate(company[:-1])] if most > 1 else []
    return Fraction(total, agents * choices**agents)
