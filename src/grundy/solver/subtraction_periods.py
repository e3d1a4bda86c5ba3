"""The period of one heap with fixed amounts, in a fraction of a millisecond where it is short."""

from grundy.model.views.subtraction import Stepping

__all__ = ["least_period"]

MAX_HEAPS = 1 << 18


def least_period(form: Stepping, *, misere: bool, has_values: bool) -> tuple[bytes, int] | None:
    """Return the values (or 1 for a win) to the end of the first period, and where that starts."""
    values, seen = bytearray(), dict[tuple[bytes, int], int]()
    settled, every = max(form.start, form.reach), form.period
    for heap in range(MAX_HEAPS):
        key = bytes(values[-form.reach :]), heap % every
        if heap >= settled and (earlier := seen.setdefault(key, heap)) < heap:
            break
        options = 0
        for taken in form.at(heap):
            options |= 1 << values[-taken]
        if has_values:
            values.append((~options & (options + 1)).bit_length() - 1)  # the least missing value
        else:
            values.append(options & 1 if options else misere)
    else:
        return None
    cycle = bytes(values[earlier:])
    period = (cycle + cycle).find(cycle, 1)
    while earlier and values[earlier - 1] == values[earlier - 1 + period]:
        earlier -= 1
    return bytes(values[: earlier + period]), earlier
