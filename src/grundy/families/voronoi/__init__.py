"""The one-round Voronoi game in the Manhattan metric, and its Stackelberg form."""

from grundy.families.voronoi.voronoi_game import Voronoi

__all__ = ["Voronoi"]
