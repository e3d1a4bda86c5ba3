"""The turns of a minority game, for 64 agents at a time.

A *block* is 64 agents, and a *line* has a byte for each strategy of each agent: by block, then by
strategy, then by agent. Its length is the `width`. Strategies are ranked by their *misses*, the
turns in which they did not name the winning room, which orders them as their points do.
"""

from grundy.native.machine_words import Bytes, Ints, Words, count_ones

__all__ = ["LANES", "play"]

LANES = 64
SETTLE_EVERY = 127
FAR_BEHIND = SETTLE_EVERY + 1
_STEP, _FIRST_MIX, _SECOND_MIX = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def _coins(seed: Words) -> int:
    """Return 64 random bits, by SplitMix64."""
    seed[0] += _STEP
    bits = seed[0]
    bits = (bits ^ bits >> 30) * _FIRST_MIX
    bits = (bits ^ bits >> 27) * _SECOND_MIX
    return bits ^ bits >> 31  # type: ignore[no-any-return]


def _settle(misses: Bytes, excess: Ints, width: int, strategies: int) -> None:
    """Count each agent's misses from its best strategy, and move all past FAR_BEHIND to `excess`.

    The true lag is always misses + excess. Until the next call the best strategy has at most
    SETTLE_EVERY misses, so one with an excess cannot draw level, and no byte overflows.
    """
    for block in range(0, width, strategies * LANES):
        end = block + strategies * LANES
        fewest = misses[block : block + LANES]
        for at in range(block + LANES, end, LANES):
            fewest = min(fewest, misses[at : at + LANES])
        for at in range(block, end, LANES):
            misses[at : at + LANES] -= fewest
    for at in range(width):
        lag = misses[at] + excess[at]
        misses[at] = min(lag, FAR_BEHIND)
        excess[at] = max(lag - FAR_BEHIND, 0)


def _subtract(digits: Bytes, left: Bytes, right: Bytes, modulus: int, width: int) -> None:
    if modulus <= 128:  # a difference that wrapped is then the larger byte
        for at in range(0, width, LANES):
            difference = left[at : at + LANES] - right[at : at + LANES]
            digits[at : at + LANES] = min(difference, difference + modulus)
    else:
        for at in range(0, width, LANES):
            a, b = left[at : at + LANES], right[at : at + LANES]
            digits[at : at + LANES] = a - b + (modulus & -min(max(a, b) - a, 1))


def _pick(
    lines: Bytes, starts: Ints, terms: int, moduli: Ints, digits: int, picks: Bytes, width: int
) -> None:
    """Set each strategy's room: digit by digit, the first term's line less those of the others."""
    for place in range(digits):
        modulus, own = moduli[place], lines[place * width :]
        line, target = own[starts[0] :], picks[min(place, 1) * width :]
        for term in range(1, terms):
            _subtract(target, line, own[starts[term] :], modulus, width)
            line = target
        if place:
            for at in range(0, width, LANES):
                picks[at : at + LANES] = picks[at : at + LANES] * modulus + line[at : at + LANES]
        elif terms == 1:
            for at in range(0, width, LANES):
                picks[at : at + LANES] = line[at : at + LANES]


def _break_ties(best: Words, strategies: int, seed: Words) -> None:
    """Leave each agent one of its `best` strategies, each as likely as the others.

    Those still in toss coins, and tails drop out unless nobody has heads. That treats them alike.
    The words after the block's own are scratch space.
    """
    heads = best[strategies:]
    while True:
        seen, tied = 0, 0
        for strategy in range(strategies):
            tied |= seen & best[strategy]
            seen |= best[strategy]
        if not tied:
            return
        any_heads = 0
        for strategy in range(strategies):
            heads[strategy] = best[strategy] & _coins(seed)
            any_heads |= heads[strategy]
        for strategy in range(strategies):
            best[strategy] = heads[strategy] | best[strategy] & ~any_heads


def _follow(misses: Bytes, best: Words, agents: int, strategies: int, seed: Words) -> None:
    """Set a bit in `best`, which has one for each byte of a line, for each strategy in use."""
    blocks = (agents + LANES - 1) // LANES
    if strategies == 2:  # the usual case, where one coin settles a tie
        for word in range(0, 2 * blocks, 2):
            at, beside = word * LANES, (word + 1) * LANES
            first, second = misses[at : at + LANES], misses[beside : beside + LANES]
            takes_first = (first < second) | (first == second) & _coins(seed)
            best[word], best[word + 1] = takes_first, ~takes_first
    else:
        for word in range(0, strategies * blocks, strategies):
            block = misses[word * LANES :]
            fewest = block[0 : 0 + LANES]
            for at in range(LANES, strategies * LANES, LANES):
                fewest = min(fewest, block[at : at + LANES])
            for at in range(0, strategies * LANES, LANES):
                best[word + at // LANES] = block[at : at + LANES] == fewest
            _break_ties(best[word:], strategies, seed)
    for word in range(strategies * (blocks - 1), strategies * blocks):
        best[word] &= -1 >> blocks * LANES - agents  # the last block need not be full


def _count(picks: Bytes, best: Words, width: int, counts: Ints, choices: int, agents: int) -> None:
    for room in range(1, choices):
        inside = 0
        for word in range(width // LANES):
            at = word * LANES
            inside += count_ones((picks[at : at + LANES] == room) & best[word])
        counts[room] = inside
        agents -= inside
    counts[0] = agents


def _winner(counts: Ints, choices: int, least: int, seed: Words) -> int:
    """Return a random one of the emptiest rooms that have at least `least` agents."""
    winner, fewest, ties = 0, 1 << 62, 0
    for room in range(choices):
        count = counts[room] if counts[room] >= least else 1 << 62
        ties = 1 if count < fewest else ties + (count == fewest)
        winner = room if count < fewest else winner
        fewest = min(fewest, count)
    if ties > 1:
        skipped = (_coins(seed) >> 1) % ties
        while skipped:
            winner += 1
            skipped -= counts[winner] == fewest
    return winner


def play(
    lines: Bytes,
    moduli: Ints,
    history: Ints,
    misses: Bytes,
    excess: Ints,
    seed: Words,
    picks: Bytes,
    best: Words,
    starts: Ints,
    attendance: Ints,
    turns: int,
    agents: int,
    choices: int,
    strategies: int,
    terms: int,
    span: int,
    digits: int,
    least: int,
) -> None:
    """Play `turns` turns, and count each room's agents in `attendance`.

    `history` begins with the last terms * span winners, oldest first, and gets the new ones after
    them. Each term reads `span` of those as a number, which selects a line for each digit:
    `lines` has the shape (terms, choices**span, digits, width). `picks`, `best` and `starts` are
    scratch space, of 2 * width, 2 * width / LANES and `terms` elements.
    """
    width = (agents + LANES - 1) // LANES * LANES * strategies
    for turn in range(turns):
        if turn % SETTLE_EVERY == 0:
            _settle(misses, excess, width, strategies)
        for term in range(terms):
            number = term
            for past in range(turn + term * span, turn + (term + 1) * span):
                number = number * choices + history[past]
            starts[term] = number * digits * width
        _pick(lines, starts, terms, moduli, digits, picks, width)
        counts = attendance[turn * choices :]
        _follow(misses, best, agents, strategies, seed)
        _count(picks, best, width, counts, choices, agents)
        winner = _winner(counts, choices, least, seed)
        history[turn + terms * span] = winner
        for at in range(0, width, LANES):
            misses[at : at + LANES] += min(picks[at : at + LANES] ^ winner, 1)
