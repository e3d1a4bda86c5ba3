from grundy import game


@game
def odd_steps(rows, cols):
    """A chip starts in the bottom left cell of a rows x cols board and moves an odd number of cells
    up or to the right. Whoever cannot move loses."""
    yield from ((rows - step, cols) for step in range(1, rows, 2))
    yield from ((rows, cols - step) for step in range(1, cols, 2))
