from grundy import game


@game
def pay_115(big, small, *, price=115):
    """The table holds `big` coins worth 75 and `small` coins worth 10. Pick up coins worth exactly
    115. Whoever cannot loses."""
    for used in range(price // 75 + 1):
        tens, change = divmod(price - 75 * used, 10)
        if change == 0 and used <= big and tens <= small:
            yield big - used, small - tens
