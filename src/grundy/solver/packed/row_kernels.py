"""The machines that run a program of operations on rows (see `row_program`).

`kinds` has KIND_FIELDS numbers for each operation: its kind, the stride of the cells that it acts
on, and for SPREAD the first distance, the step and the number of the options. `places` has for each
row and operation the address of cell 0 of the destination and of the source, and the first and last
cell. A cell is a bit; or, where options are counted, a short that stops at the number needed.
A MERGE into every cell of a stretch just after a CLEAR is a COPY, which saves a pass.
Each machine returns how many bits are set in the `words` of `out`.
"""

from grundy.native.machine_words import Ints, Shorts, Words, count_ones, lowest_one

__all__ = [
    "CLEAR",
    "COPY",
    "EMIT",
    "ENDLESS",
    "KIND_FIELDS",
    "MERGE",
    "SETTLE",
    "SPREAD",
    "run_bits",
    "run_counts",
]

CLEAR, MERGE, EMIT, SETTLE, SPREAD, COPY = range(6)
KIND_FIELDS = 8  # the last three are the kernel's own: two combs, and the classes already spread
ENDLESS = 1 << 31  # more than the cells of any row
LANES = 16


def _comb(first: int, step: int, count: int) -> int:
    word = 0
    while first < 64 and count:
        word, first, count = word | 1 << first, first + step, count - 1
    return word


def _between(word: int, low: int, high: int) -> int:
    """Return the bits of a word that are from `low` to `high`; it has some."""
    return -1 << max(low - 64 * word, 0) & -1 >> max(64 * word + 63 - high, 0)


def _merge(
    into: Words, rows: Words, source: int, low: int, high: int, stride: int, comb: int, old: int
) -> None:
    """Or a row that starts at any bit into the cells low, low + stride, ... up to `high`.

    Of the words that it writes, only the bits in `old` stay.
    """
    bits, shift = rows[source >> 6 :], source & 63
    word, last, phase, drift = low >> 6, high >> 6, low & 63, 64 % stride
    while word <= last:
        if phase < 64:
            read = bits[word] >> shift | bits[word + 1] << 1 << 63 - shift
            into[word] = into[word] & old | read & comb << phase & _between(word, low, high)
        word += 1
        if stride <= 64 and phase >= stride:
            phase %= stride
        phase -= drift
        if phase < 0:
            phase += stride
        if not drift:
            kept, after = comb << phase, bits[1:]
            while not shift and word + 8 <= last:
                into[word : word + 8] = into[word : word + 8] & old | bits[word : word + 8] & kept
                word += 8
            while word + 4 <= last:
                wide = bits[word : word + 4] >> shift | after[word : word + 4] << 1 << 63 - shift
                into[word : word + 4] = into[word : word + 4] & old | wide & kept
                word += 4


def _clear(into: Words, kinds: Ints, places: Ints) -> None:
    """Clear a row, but for words that the next operation copies over."""
    word, last, copied, after = places[2] >> 6, places[3] >> 6, ENDLESS, 0
    if kinds[KIND_FIELDS] == COPY and places[6] <= places[7]:
        copied, after = places[6] >> 6, (places[7] >> 6) + 1
    while word <= last:
        if word >= copied:
            word, copied = after, ENDLESS
        while word <= min(last, copied):
            into[word : word + 4] = 0
            word += 4


def _losses(is_open: int, word: int, rows: Words, kinds: Ints, places: Ints, count: int) -> int:
    """Return the open cells of a word that have no option at an earlier one of those returned."""
    if not count:
        return is_open
    near, is_uneven, found = 1, 0, 0
    for i in range(count):
        allowed = rows[(places[4 * i + 1] >> 6) + word]
        near |= kinds[KIND_FIELDS * i + 6] if allowed == -1 else 0
        is_uneven |= allowed + 1 >> 1
    if not is_uneven:
        while is_open:
            found |= is_open & -is_open
            is_open &= ~(near << lowest_one(is_open))
    while is_open:
        bit = lowest_one(is_open)
        found, is_open = found | 1 << bit, is_open & is_open - 1
        for i in range(count):
            is_open &= ~(kinds[KIND_FIELDS * i + 6] << bit & rows[(places[4 * i + 1] >> 6) + word])
    return found


def _spread(
    won: Words, found: int, word: int, high: int, rows: Words, kind: Ints, mask: int
) -> None:
    """Mark the later cells of the row that have a move to the losses in one word."""
    distance, step, count = kind[2], kind[3], kind[4]
    if count == 1:
        allowed, at = rows[mask >> 6 :], word + (distance >> 6)
        won[at] |= found << (distance & 63) & allowed[at]
        won[at + 1] |= found >> 1 >> 63 - (distance & 63) & allowed[at + 1]
        return
    while found:
        first = 64 * word + lowest_one(found) + distance
        found &= found - 1
        if count == ENDLESS and step <= 64:  # an earlier loss of this class has marked them all
            if kind[7] >> first % step & 1:
                continue
            kind[7] |= 1 << first % step
        if first <= high:
            _merge(won, rows, mask, first, min(high, first + (count - 1) * step), step, kind[5], -1)


def _settle(rows: Words, kinds: Ints, places: Ints) -> None:
    """Find the losses of a row from the left. The SPREADs that follow are its moves within it.

    Fields 6 and 7 of its kind get two cells between which all the losses lie.
    """
    own = kinds
    lost, won, low, high = rows[places[0] >> 6 :], rows[places[1] >> 6 :], places[2], places[3]
    kinds, places, count = kinds[KIND_FIELDS:], places[4:], 0
    while kinds[KIND_FIELDS * count] == SPREAD:
        kinds[KIND_FIELDS * count + 7] = 0
        count += 1
    word, last, earliest, latest = low >> 6, high >> 6, ENDLESS, -1
    while word <= last:
        is_open = ~won[word] & _between(word, low, high)
        if is_open:
            found = _losses(is_open, word, rows, kinds, places, count)
            lost[word], earliest, latest = found, min(earliest, word), word
            for i in range(count):
                _spread(won, found, word, high, rows, kinds[KIND_FIELDS * i :], places[4 * i + 1])
        else:
            following = won[1:]
            while word + 4 <= last and (following[word : word + 4] != -1) == 0:
                word += 4
        word += 1
    own[6], own[7] = 64 * earliest, 64 * latest + 63


def run_bits(
    rows: Words, out: Words, kinds: Ints, places: Ints, size: int, count: int, words: int
) -> int:
    for i in range(size):
        kind = kinds[KIND_FIELDS * i :]
        kind[5] = _comb(0, kind[3] if kind[0] == SPREAD else kind[1], 64)
        kind[6] = _comb(kind[2], kind[3], kind[4])
    for _ in range(count):
        lost, earliest, latest = -1, 0, 0
        for i in range(size):
            kind, low, high = kinds[KIND_FIELDS * i :], places[2], places[3]
            into = (out if kind[0] == EMIT else rows)[places[0] >> 6 :]
            if places[1] == lost and kind[0] != COPY and kind[1] == 1:
                low, high = max(low, earliest), min(high, latest)
            if kind[0] == CLEAR and low <= high:
                _clear(into, kind, places)
            elif kind[0] == SETTLE and low <= high:
                _settle(rows, kind, places)
                lost, earliest, latest = places[0], kind[6], kind[7]
            elif kind[0] != SPREAD and low <= high:
                old = 0 if kind[0] == COPY else -1
                _merge(into, rows, places[1], low, high, kind[1], kind[5], old)
            places = places[4:]
    return _ones_in(out, words)


def run_counts(
    rows: Shorts,
    out: Words,
    kinds: Ints,
    places: Ints,
    size: int,
    count: int,
    words: int,
    needed: int,
) -> int:
    for _ in range(count):
        for i in range(size):
            kind, stride = kinds[KIND_FIELDS * i], kinds[KIND_FIELDS * i + 1]
            into, source, cell, high = rows[places[0] :], rows[places[1] :], places[2], places[3]
            if kind == CLEAR:
                _clear_counts(into, kinds[KIND_FIELDS * (i + 1)], places)
            elif kind == COPY:
                while cell + LANES <= high:
                    into[cell : cell + LANES] = source[cell : cell + LANES]
                    cell += LANES
                while cell <= high:
                    into[cell] = source[cell]
                    cell += 1
            elif kind == SETTLE:
                while cell <= high:
                    into[cell : cell + LANES] = min(needed - source[cell : cell + LANES], 1)
                    cell += LANES
            elif kind == MERGE:
                while stride == 1 and cell + LANES <= high:
                    both = into[cell : cell + LANES] + source[cell : cell + LANES]
                    into[cell : cell + LANES] = min(both, needed)
                    cell += LANES
                while cell <= high:
                    into[cell] = min(into[cell] + source[cell], needed)
                    cell += stride
            else:
                _pack(out[places[0] >> 6 :], source, cell, high, stride)
            places = places[4:]
    return _ones_in(out, words)


def _clear_counts(into: Shorts, following: int, places: Ints) -> None:
    """Clear a row, but for cells that the next operation overwrites."""
    cell, last, skipped = places[2], places[3], ENDLESS
    if following == SETTLE:
        return
    if following == COPY and places[6] <= places[7]:
        skipped = places[6]
    while cell <= last:
        if cell >= skipped:
            cell, skipped = places[7] + 1, ENDLESS
        into[cell : cell + LANES] = 0
        cell += LANES


def _pack(into: Words, lost: Shorts, cell: int, high: int, stride: int) -> None:
    while cell <= high:
        if stride == 1 and cell & 63 == 0 and cell + 63 <= high:
            into[cell >> 6] = lost[cell : cell + 64] != 0
            cell += 64
        else:
            into[cell >> 6] |= lost[cell] << (cell & 63)
            cell += stride


def _ones_in(words: Words, size: int) -> int:
    count, word = 0, 0
    while word < size:
        if word + 8 <= size and (words[word : word + 8] != 0) == 0:
            word += 8
            continue
        for at in range(word, min(word + 8, size)):
            count += count_ones(words[at])
        word += 8
    return count
