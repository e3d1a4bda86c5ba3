"""Rules that are not a function of the position are found out; rules that only look so are not."""

import pytest
from support import brute_force, define

import grundy
from grundy.rules.typed_equality import make_state

TAKE = "@game\ndef g(n):\n    for k in {}:\n        if k <= n: yield n - k\n"
# The line to blame is marked with "# here".
IMPURE = {
    "a map": 'MOVES = map(int, "134")\n' + TAKE.format("MOVES").replace("S:", "S:  # here"),
    "an iterator that is used up already": """
        MOVES = iter([1, 3]); total = sum(MOVES)
        @game
        def g(n):
            yield from (n - k for k in MOVES if k <= n)  # here
        """,
    "an endless one": """
        from itertools import count
        STEPS = count(1)
        @game
        def g(n):
            for k in STEPS:  # here
                if k > n: break
                yield n - k
        """,
    "one in a dict, read by a helper": """
        CONFIG = {"moves": (k for k in (1, 2))}
        def moves(): return CONFIG["moves"]  # here
        @game
        def g(n): return [n - k for k in moves() if k <= n]
        """,
    "one in an attribute": """
        class Config: moves = zip((1, 2), (1, 1))
        @game
        def g(n): return [n - k for k, _ in Config.moves if k <= n]  # here
        """,
    "one as a constant": """
        @game
        def g(n, *, moves=reversed([1, 2])):
            return [n - k for k in moves if k <= n]  # here
        """,
    "one in a closure": """
        def make(moves):
            def g(n): return [n - k for k in moves if k <= n]  # here
            return game(g)
        g = make(filter(None, (0, 1, 2)))
        """,
    "one in the state": """
        @game
        def g(n, left=(1, 2)):
            if n: yield n - 1, iter(left)  # here
        """,
    "a cached generator": """
        from functools import cache
        @cache
        def steps(): yield from (1, 3)
        @game
        def g(n): return [n - k for k in steps() if k <= n]  # here
        """,
    "a cached map": """
        from functools import lru_cache
        @lru_cache(8)
        def steps(): return map(int, "13")
        @game
        def g(n): return [n - k for k in steps() if k <= n]  # here
        """,
    "a generator in a memo": """
        MEMO = {}
        @game
        def g(n):
            steps = MEMO.setdefault(n % 2, (k for k in (1, 2)))  # here
            return [n - k for k in steps if k <= n]
        """,
    "a random move": """
        import random
        @game
        def g(n):
            if n: yield random.randrange(n)  # here
        """,
    "a rare random move": """
        from random import Random
        chance = Random(1)
        @game
        def g(n):
            if n: yield n - 1
            if n > 1 and chance.random() < 0.02: yield n - 2  # here
        """,
    "NumPy's generator": """
        import numpy as np
        @game
        def g(n):
            if n: yield int(np.random.randint(n))  # here
        """,
    "a counter": """
        calls = 0
        @game
        def g(n):
            global calls
            calls += 1  # here
            if n > calls % 2: yield n - 1 - calls % 2
        """,
    "a list that shrinks at one position": """
        MOVES = [1, 2, 3]
        @game
        def g(n):
            yield from [n - k for k in MOVES if k <= n]
            if n == 37 and MOVES: MOVES.pop()  # here
        """,
    "a default that is kept": """
        def is_new(n, seen=set()):
            return n not in seen and not seen.add(n)  # here
        @game
        def g(n):
            if n and is_new(n): yield n - 1
        """,
    "a history in a global, undone after each yield": """
        USED = set()
        @game
        def g(n):
            for k in (1, 2, 3):
                if k <= n and k not in USED:
                    USED.add(k)  # here
                    yield n - k
                    USED.remove(k)
        """,
    "an object in the state that is changed and restored": """
        class Last: step = 0
        @game
        def g(n, last=Last()):
            for k in (1, 2):
                if k <= n and k != last.step:
                    before, last.step = last.step, k  # here
                    yield n - k, last
                    last.step = before
        """,
    "an object that its method changes": """
        class Turn:
            count = 0
            def next(self):
                self.count += 1  # here
                return self.count % 2 + 1
        TURN = Turn()
        @game
        def g(n):
            if n >= (k := TURN.next()): yield n - k
        """,
}


@pytest.mark.parametrize("name", IMPURE)
@pytest.mark.parametrize("ask", [lambda g: grundy.table(g, 40), lambda g: grundy.solve(g, at=[40])])
def test_impure_rules_get_an_error_with_the_line(name, ask, rules_file):
    path = rules_file(IMPURE[name])
    [line] = [n for n, text in enumerate(path.read_text().splitlines(), 1) if "# here" in text]
    with pytest.raises(grundy.GrundyError, match=rf"rules.py, line {line}: .*(iterator|alone)"):
        ask(path)


PURE = {
    "a memo": """
        MEMO = {}
        def steps(n):
            if n not in MEMO: MEMO[n] = [k for k in (1, 3, 4) if k <= n]
            return MEMO[n]
        @game
        def g(n): return [n - k for k in steps(n)]
        """,
    "shuffled moves": """
        import random
        MOVES = [1, 3, 4]
        @game
        def g(n):
            random.shuffle(MOVES)
            return [n - k for k in MOVES if k <= n]
        """,
    "a list that grows from an iterator": """
        SOURCE, KNOWN = iter([1, 3, 4, 10**9]), [0]
        @game
        def g(n):
            while KNOWN[-1] < n: KNOWN.append(next(SOURCE))
            return [n - k for k in KNOWN if 0 < k <= n]
        """,
    "a count of the calls": "calls = [0]\n"
    + TAKE.format("(1, 3, 4)").replace("    for", "    calls[0] += 1\n    for"),
    "a log": "import sys\n" + TAKE.format("(1, 3, 4)") + "    print(end='', file=sys.stderr)",
    "chance that is seeded by the position": "from random import Random\n"
    + TAKE.format("Random(n).sample([1, 3, 4], 3)"),
    "fresh objects without ==": """
        class Note:
            def __init__(self, step): self.step = step
        @game
        def g(n, note=None): return [(n - k, Note(k)) for k in (1, 3, 4) if k <= n]
        """,
}


@pytest.mark.parametrize("name", PURE)
def test_rules_that_only_look_impure_are_solved(name):
    table = grundy.table(define(PURE[name]), 15)
    assert [n for n in range(16) if table[n] == "loss"] == [0, 2, 7, 9, 14]


def test_a_claim_that_reads_an_iterator_is_refused():
    remainders = iter((1, 2))
    with pytest.raises(grundy.GrundyError, match="the claim must depend on the position alone"):
        grundy.check("subtract:1,2", lambda n: n % 3 in remainders)


@pytest.mark.slow
@pytest.mark.parametrize("holder", ["{0: count(1)}", "(count(1),)", "[count(1)]"])
def test_a_counter_keeps_its_place_wherever_it_is_held(holder):
    game = define(f"""
        from itertools import count
        @game
        def g(n):
            draws = {holder}
            if n: yield n - 1
            for _ in range(2 * (n == 700)):
                for k in draws[0]:
                    yield n - k
                    break
        """)
    assert brute_force(game, [(700,)])[700,] == "win"
    assert grundy.solve(game, at=[700], fuel=0.4).positions[0].outcome == "win"


@pytest.mark.parametrize(
    ("one", "other", "read"),
    [
        ("(True,)", "(1,)", "seen[0]"),
        ("((0, True),)", "((0, 1),)", "seen[0][1]"),
        ("frozenset({True})", "frozenset({1})", "min(seen)"),
        ("(frozenset({(True,)}),)", "(frozenset({(1.0,)}),)", "min(seen[0])[0]"),
        ("Box(True)", "Box(1)", "seen.held"),
    ],
)
def test_states_differ_if_their_types_do_at_any_depth(one, other, read):
    game = define(f"""
        from dataclasses import make_dataclass
        Box = make_dataclass("Box", ["held"], frozen=True)
        @game
        def g(n, seen=None):
            if n:
                yield n - 1, {one}
                if seen is None or {read} is not True:
                    yield n - 1, {other}
                    if n > 1: yield n - 2, {other}
        """)

    def wins(*state):
        return not all(wins(*option) for option in game(*state))

    table = grundy.table(game, 9)
    assert [table[n] == "win" for n in range(10)] == [wins(n) for n in range(10)]


def test_equal_states_are_one_key_from_either_side():
    states = [make_state(it) for it in ([1, (1,)], [True, (1,)], [1, (True,)], [True, (True,)])]
    twins = [make_state([*state]) for state in states]
    assert [[a == b for b in twins] for a in states] == [[a is b for b in states] for a in states]
    assert len({*states, *twins}) == 4
