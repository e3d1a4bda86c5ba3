"""Rules in many styles, each of which the lifter must follow exactly."""

import functools
import itertools
import math
from typing import Literal

from grundy import DRAW, LOSS, WIN, game

STEPS = {"short": 1, "long": 4}


def up_to(n):
    k = 1
    while k <= n:
        yield k
        k += 1


@functools.cache
def halves(n):
    return n // 2, (n + 1) // 2


@game
def returns_a_list(a, b):
    options = []
    for k in range(1, a + 1):
        options.append((a - k, b))
    if b:
        options += [(a, b - 1)]
    return options


@game
def changes_and_restores_a_list(a, b):
    piles = [a, b]
    for i, pile in enumerate(piles):
        for k in range(1, pile + 1):
            piles[i] -= k
            yield piles
            piles[i] += k


@game
def counts_down_in_a_list(a, b):
    piles = [a, b]
    while piles[1] > 1:
        piles[1] -= 2
        piles[0] += 1
        yield tuple(piles)


@game
def breaks_with_else(a, b):
    for k in range(1, a + 1):
        if k == b:
            break
        if k % 3 == 0:
            continue
        yield a - k, b
    else:
        yield DRAW


@game
def uses_the_counter_afterwards(a, b):
    k = 0
    while a - 3 * k > b:
        k += 1
    if k:
        yield a - k, b


@game
def returns_from_an_inner_loop(a, b):
    for i in range(a):
        for j in range(b):
            if i + j == 7:
                yield WIN
                return
            yield i, j
    yield LOSS


@game
def calls_helpers(a, b):
    def smaller(x):
        return [x - k for k in up_to(x) if k != b]

    yield from ((x, b) for x in smaller(a))
    if b > 1:
        yield from ((a, half) for half in halves(b))


@game
def counts_without_end(n):
    for k in itertools.count(1, 2):
        if k > n:
            return
        yield n - k


@game
def steps_backwards(a, b):
    for rest in reversed(range(a % 2, a, 2)):
        yield rest, b
    for rest in range(b - 1, max(b - 20, -1), -3):
        yield a, rest


@game
def sorts_and_unpacks(a, b, c):
    least, *others = sorted([a, b, c], key=lambda pile: -pile)[::-1]
    if least:
        yield least - 1, *others
    piles = [a, b, c]
    piles[piles.index(max(piles))] //= 2
    if any(piles):
        yield piles


@game
def tests_over_a_range(a, b):
    if all(k != b for k in range(2, a)) and a:
        yield a - 1, b
    if b in range(1, a, 3):
        yield a, b - 1


@game
def keeps_a_set(n, last=None):
    allowed = {1, 2, 3, n % 5 + 1} - {last}
    for k in allowed:
        if k <= n:
            yield n - k, k


@game
def reads_a_dict(n, gait: Literal["short", "long"] = "short"):
    for name, step in STEPS.items():
        if name != gait and n >= step:
            yield n - step, name
    if n >= (step := STEPS[gait]):
        yield n - step, gait


@game
def matches(n, flag=False):
    match n % 3, flag:
        case 0, False:
            yield n, True
        case ((1 | 2), _) if n > 1:
            yield n - 2, n > 6
        case _:
            yield LOSS


@game
def tells_zero_from_false(n, mark=None):
    if n:
        yield n - 1, 0
        yield n - 1, False
    if mark is False:
        yield WIN


@game
def divides_negatives(a, b):
    yield (a - b) // -3 % 4, abs((b - a) % -5)


@game
def keeps_an_integer(n, owed=-2):
    for k in range(1, min(n, 3) + 1):
        yield n - k, owed + k - 2


@game
def unrolls_a_long_loop(n):
    yield from (n - k * k for k in range(1, 30) if k * k <= n)


@game
def doubles(n):
    take = 1
    while take <= n:
        yield n - take
        take *= 2


@game
def divides(n):
    yield from (n - d for d in range(1, n) if n % d == 0 or math.gcd(n, d) > 2)


@game
def reuses_a_game(n):
    yield from counts_without_end(n)
    if n > 9:
        yield n >> 1


class Limits:
    BONUS = False
    STEPS = {1, 3, 4}


@game
def reads_a_class(n):
    yield from [rest for step in Limits.STEPS if (rest := n - step) >= 0]
    if Limits.BONUS:
        yield WIN


@game
def raises_a_flag(a, b):
    moved = False
    for k in range(2, a)[::-1]:
        if k > b:
            moved = True
            yield a - k, b
    if not moved:
        yield DRAW


@game
def reads_one_list_twice(n):
    seats = list(range(20))
    yield (seats + seats)[n % 40]


@game
def combines_sets(n):
    every = set(range(n))
    yield from sorted(every - (every - {7}))


@game
def stops_a_helper_midway(n):
    def pairs():
        for k in range(n):
            yield 2 * k
            if k == 9:
                return
            yield 2 * k + 1

    for rest in pairs():
        if rest == 6 or rest >= n:
            break
        yield rest


@game
def takes_fibonacci_numbers(n):
    a, b = 1, 2
    while a <= n:
        yield n - a
        a, b = b, a + b


@game
def takes_triangular_and_mersenne_numbers(x, y):
    total = 0
    for k in range(1, x + 1):
        total += k
        if total > x:
            break
        yield x - total, y
    p = 1
    while p <= y:
        yield x, y - p
        p = 2 * p + 1
