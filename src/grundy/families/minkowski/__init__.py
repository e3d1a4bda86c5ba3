"""Minkowski games: two players push a point about, and one tries to keep it bounded or safe."""

from grundy.families.minkowski.minkowski_game import Minkowski, Strategy

__all__ = ["Minkowski", "Strategy"]
