"""Games that come with grundy: rules and known results, one file each."""

from grundy.catalog import invariant, race, subtract
from grundy.catalog.entry import Entry

__all__ = ["ENTRIES"]

ENTRIES: dict[str, Entry] = {
    module.ENTRY.name: module.ENTRY for module in (race, subtract, invariant)
}
