from grundy.rules.definition import DRAW, LOSS, WIN, Heaps, Sum, game
