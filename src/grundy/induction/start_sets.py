"""The starts with each outcome as automata, and automata as a part of a result."""

from dataclasses import replace

from grundy.automata.automaton_json import automaton_json
from grundy.automata.decider import decider_for
from grundy.automata.dot_and_text import as_text, legend
from grundy.automata.numeration import BINARY, Numeration
from grundy.automata.predicate import Predicate
from grundy.kernel.arguments.outcomes.outcome_proof import OutcomeProof
from grundy.limits.budget import Budget
from grundy.logic.conditions import all_of
from grundy.logic.substitution import substitute
from grundy.results.outcome import Outcome
from grundy.results.result import Result

__all__ = ["sets_of_starts", "with_automata"]


def sets_of_starts(
    proof: OutcomeProof, system: Numeration | None, budget: Budget
) -> tuple[Predicate, Predicate]:
    """Return the starts that are lost, and those that are drawn; by default in binary."""
    first, ir, decider = proof.modes[0].pattern, proof.ir, decider_for(system or BINARY, budget)

    def having(name: str, outcome: Outcome) -> Predicate:
        condition = all_of((proof.starts, substitute(first.where(outcome), ir.initial)))
        return decider.predicate(name, condition, ir.position)

    return having("losses", Outcome.LOSS), having("draws", Outcome.DRAW)


def _title(name: str) -> str:
    """Return in words what an automaton's name, which is a JSON key, stands for."""
    if not name.startswith("values"):
        return name
    mode = name.removeprefix("values")
    return "nim-values" if mode == "0" else f"nim-values in mode {mode}"


def with_automata(result: Result, sets: list[Predicate], names: tuple[str, ...]) -> Result:
    drawings = (
        f"the {_title(it.name)}; {legend(it, names)}:\n" + "\n".join(as_text(it.automaton))
        for it in sets
    )
    return replace(
        result,
        numeration=sets[0].numeration.name,
        automata={it.name: automaton_json(it.automaton) for it in sets},
        _digits=sets[0].numeration.title,
        _drawing="\n\n".join(drawings),
    )
