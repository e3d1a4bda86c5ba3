"""Minkowski games: two players push a point about, and one tries to keep it bounded or safe."""

from grundy.families.minkowski.boundedness_strategy import Strategy
from grundy.families.minkowski.minkowski_game import Minkowski

__all__ = ["Minkowski", "Strategy"]
