from grundy import game


def proper_divisors(n):
    return [d for d in range(1, n) if n % d == 0]


@game
def divisor_game(n):
    """Subtract from n one of its divisors other than n itself. Whoever cannot move loses."""
    for d in proper_divisors(n):
        yield n - d
