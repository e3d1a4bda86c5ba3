"""The least positive integer that is no sum of a subset, without a sieve."""

from collections import Counter
from collections.abc import Iterable, Sequence

from grundy.errors import TooLargeError
from grundy.limits.budget import Budget

__all__ = ["bundled", "by_gaps", "by_rising", "by_runs"]

MAX_RUNS = 500_000


def by_rising(numbers: Iterable[int]) -> int:
    """Return it for naturals in rising order. Invariant: the sums so far are 0..least - 1."""
    least = 1
    for number in numbers:
        if number > least:
            break
        least += number
    return least


def by_gaps(upto: int, missing: Iterable[int]) -> int:
    """Return it for 1..upto without the `missing` numbers, which are in rising order.

    `by_rising` can stop only at a number whose predecessor is missing, so only those are looked at.
    """
    left_out = 0
    for number in missing:
        left_out += number
        if (least := 1 + number * (number + 1) // 2 - left_out) <= number:
            return least
    return 1 + upto * (upto + 1) // 2 - left_out


def bundled(numbers: Iterable[int]) -> list[int]:
    """Return rising sizes with the same subset sums as the numbers' sizes, and few repeats.

    Copies of a size go in bundles of 1, 2, 4, ... and a rest, from which every count can be made.
    """
    bundles = []
    for size, copies in Counter(map(abs, filter(None, numbers))).items():
        take = 1
        while copies:
            bundles.append(size * take)
            copies -= take
            take = min(2 * take, copies)
    return sorted(bundles)


def by_runs(sizes: Sequence[int], first: int, budget: Budget) -> int:
    """Return the least number from `first` on that is no sum of the rising `sizes`.

    The sums are kept as runs [low, high), so the sizes may be huge if the runs are few.
    """
    runs = [(0, 1)]
    for done, size in enumerate(sizes):
        budget.tick("adding up", done, len(sizes))
        if size > (least := _past(runs, first)):  # no later sum is as small
            return least
        pieces, runs = sorted(runs + [(low + size, high + size) for low, high in runs]), [(0, 1)]
        for piece in pieces:
            if piece[0] > runs[-1][1]:
                runs.append(piece)
            elif piece[1] > runs[-1][1]:
                runs[-1] = runs[-1][0], piece[1]
        if len(runs) > MAX_RUNS:
            raise TooLargeError(
                f"the numbers are too large to sieve, and their sums form over {MAX_RUNS:,} runs"
            )
    return _past(runs, first)


def _past(runs: Iterable[tuple[int, int]], first: int) -> int:
    return next((high for low, high in runs if low <= first < high), first)
