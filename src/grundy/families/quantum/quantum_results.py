"""From the analysis of a quantum game to its result."""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from grundy.families.quantum.amplitudes import Number
from grundy.families.quantum.analysis import LEAST_GAIN, ROUNDING, Analysis
from grundy.families.quantum.deviations import Reply
from grundy.results.result import Result
from grundy.results.standing import Standing

__all__ = ["result_of"]

LONGEST_FRACTION = 24


def _text(number: Number) -> str:
    if isinstance(number, Fraction):
        is_short = len(text := str(number)) <= LONGEST_FRACTION
        return text if is_short else f"about {float(number):.8g}"
    return f"about {number:.8g}"


def _rounded(number: Number, scale: float = 1.0) -> str:
    """Show no digits of a float that rounding could have changed."""
    if isinstance(number, Fraction):
        return _text(number)
    return _text(round(number, 7 - math.floor(math.log10(scale))) + 0)


def _bounded(value: Number, scale: float | None = None) -> dict[str, Any]:
    """Return the fields of a Result for a payoff of this `scale`, or else for a probability."""
    fields = {"kind": "probability" if scale is None else "payoff", "value": value}
    if isinstance(value, Fraction):
        return fields | {"standing": Standing.COMPUTED}
    lower, upper = (value + sign * ROUNDING * (scale or 1) for sign in (-1, 1))
    if scale is None:
        lower, upper = max(0.0, lower), min(1.0, upper)
    return fields | {"standing": Standing.BOUNDED, "lower": lower, "upper": upper}


def _deviation(reply: Reply, payoff: Number, scale: float) -> dict[str, Any]:
    enough = float(payoff) + LEAST_GAIN * scale
    lower, upper = reply.lower - ROUNDING * scale, reply.upper + ROUNDING * scale
    gains = True if lower > enough else False if upper <= enough else None
    rows = [[*map(complex, row)] for row in reply.strategy.round(12) + 0] if gains else None
    return {"gains": gains, "lower": lower, "upper": upper, "strategy": rows}


def _verdict(deviations: Sequence[dict[str, Any]], scale: float) -> tuple[bool | None, str]:
    gains = [deviation["gains"] for deviation in deviations]
    if True in gains:
        who = "every player" if all(gains) else f"player {gains.index(True) + 1}"
        return False, f"not an equilibrium: {who} gains by deviating; --json has the strategy"
    if None in gains:
        return None, "no better strategy was found, but none is ruled out"
    return True, f"an equilibrium: no player gains more than {LEAST_GAIN * scale:.2g} by deviating"


def _table(analysis: Analysis) -> list[str]:
    quantum, classical, scale = analysis.quantum, analysis.classical, analysis.scale
    rows: list[tuple[str, ...]] = [
        ("", "quantum", "classical", "best deviation" if analysis.replies else ""),
        ("all differ", _rounded(quantum.all_differ), _text(classical.all_differ), ""),
        ("all the same", _rounded(quantum.all_same), _text(classical.all_same), ""),
    ]
    paid = []
    for player, payoffs in enumerate(zip(quantum.payoffs, classical.payoffs, strict=True)):
        ends = analysis.replies[player][1:] if analysis.replies else ()
        reach = " to ".join(dict.fromkeys(f"{round(e / scale, 7) * scale + 0:.5g}" for e in ends))
        paid.append((*(_rounded(payoff, scale) for payoff in payoffs), reach))
    if len({*paid}) == 1:
        rows.append(("each payoff", *paid[0]))
    else:
        rows += [(f"payoff {number}", *cells) for number, cells in enumerate(paid, 1)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _probabilities(analysis: Analysis, choices: int) -> dict[str, Number] | None:
    if analysis.listed is None:
        return None
    outcomes = itertools.product(range(choices), repeat=len(analysis.quantum.payoffs))
    return {
        ",".join(map(str, outcome)): chance
        for outcome, chance in zip(outcomes, analysis.listed, strict=True)
        if chance > (0 if isinstance(chance, Fraction) else ROUNDING**2)
    }


def result_of(
    analysis: Analysis,
    name: str,
    scope: str,
    choices: int,
    asked: Sequence[tuple[int, ...]],
    has_own_payoff: bool,
) -> Result:
    quantum, classical, scale = analysis.quantum, analysis.classical, analysis.scale
    if has_own_payoff:
        fields = _bounded(quantum.payoffs[0], scale)
        said = f"player 1 expects {_rounded(quantum.payoffs[0], scale)}"
        said += f", against {_rounded(classical.payoffs[0], scale)}"
    else:
        fields = _bounded(quantum.all_differ)
        said = f"all choices differ with probability {_rounded(quantum.all_differ)}"
        said += f", against {_text(classical.all_differ)}"
    lines, deviations, is_equilibrium = _table(analysis), None, None
    if analysis.replies:
        replies = zip(analysis.replies, quantum.payoffs, strict=True)
        deviations = [_deviation(reply, payoff, scale) for reply, payoff in replies]
        is_equilibrium, verdict = _verdict(deviations, scale)
        lines.append(verdict)
    each = _text(Fraction(1, choices ** len(quantum.payoffs)))
    positions = (
        Result(
            name,
            method=analysis.method,
            scope=str(outcome),
            _headline=f"probability {_rounded(chance)}, against {each}",
            **_bounded(chance),
        )._as_answer(outcome)
        for outcome, chance in zip(asked, analysis.asked, strict=True)
    )
    return Result(
        name,
        method=analysis.method,
        scope=scope,
        reason=analysis.remark if analysis.is_final else "the time ran out",
        positions=tuple(positions),
        details={
            **quantum._asdict(),
            "classical": classical._asdict(),
            "probabilities": _probabilities(analysis, choices),
            "equilibrium": is_equilibrium,
            "deviations": deviations,
        },
        _headline=f"{said} for classical random play",
        _lines=tuple(lines),
        **fields,
    )
