from grundy import LOSS, WIN, game


@game
def even_addicts(evens, odds, parity=0, player="Alice"):
    """The players take turns to remove one of some even and odd numbers. Alice (first) wins if the
    numbers that she took have an even sum, and Bob wins otherwise."""
    opponent = {"Alice": "Bob", "Bob": "Alice"}[player]
    if evens == odds == 0:
        winner = "Bob" if parity else "Alice"
        yield WIN if winner == player else LOSS
    if evens:
        yield evens - 1, odds, parity, opponent
    if odds:
        yield evens, odds - 1, 1 - parity if player == "Alice" else parity, opponent
