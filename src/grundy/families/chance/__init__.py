"""Games of chance. Most are a `@game` that yields `Chance`; two kinds have engines of their own."""

from grundy.families.chance.chance_race import Race
from grundy.families.chance.doubling_cube import Doubling

__all__ = ["Doubling", "Race"]
