"""Games that come with grundy: rules and known results, one file each."""

from grundy.catalog import invariant, race, subtract

__all__ = ["ENTRIES"]

ENTRIES = {module.ENTRY.name: module.ENTRY for module in (race, subtract, invariant)}
