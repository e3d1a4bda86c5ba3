"""Minority games: each turn every agent picks a room, and those in the emptiest one win."""

from grundy.families.minority.minority_game import Minority

__all__ = ["Minority"]
