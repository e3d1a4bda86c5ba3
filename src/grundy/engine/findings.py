"""From proofs and tables to the results that users see."""

from dataclasses import replace
from typing import NamedTuple

from grundy.automata.automaton_json import automaton_json
from grundy.automata.decider import decider_for
from grundy.automata.dot_and_text import as_text, legend
from grundy.automata.predicate import Predicate
from grundy.induction.start_sets import sets_of_starts
from grundy.kernel.arguments.nim_values.value_proof import ValueProof
from grundy.kernel.arguments.nim_values.value_text import periods_text, spelled
from grundy.kernel.arguments.outcomes.outcome_proof import AUTOMATA, Pattern, Proof
from grundy.kernel.arguments.row_folds.row_proof import RowPattern
from grundy.kernel.arguments.word_dfa.word_proof import WordProof, dfa_json
from grundy.kernel.certificate import AnyProof
from grundy.methods.word_dfa.dfa_text import dfa_text
from grundy.portfolio.evidence import Evidence
from grundy.portfolio.proved import Proved
from grundy.portfolio.scheduler import Inquiry
from grundy.results.outcome import Outcome
from grundy.results.result import Solution
from grundy.results.standing import Standing
from grundy.solver.cells import CODES

__all__ = ["BY_TABLE", "Finding", "computed", "proved"]

SHOWN_POSITIONS = 12
SHOWN_VALUES = 36
BY_TABLE = "retrograde analysis"


class Finding(NamedTuple):
    """A solution, and what is needed to answer further positions from it."""

    solution: Solution
    proof: AnyProof | None = None
    conjecture: Pattern | RowPattern | None = None


def _kind(inquiry: Inquiry) -> str:
    return "nim-value" if inquiry.wants_values else "outcome"


def proved(inquiry: Inquiry, found: Proved) -> Finding:
    proof, heading = found.proof, inquiry.problem.game.heading
    value, wins, draws = spelled(proof)
    solution = Solution(
        heading,
        Standing.PROVED,
        proof.method,
        proof.scope,
        wins=wins,
        draws=draws,
        strategy=found.strategy,
        certificate=found.certificate,
        form=found.words,
        kind=_kind(inquiry),
        value=value,
    )
    if isinstance(proof, WordProof):
        solution = _with_dfa(solution, proof)
    elif isinstance(proof, ValueProof):
        solution = _with_values(solution, proof, found.words)
    elif isinstance(proof, Proof) and proof.method == AUTOMATA:
        assert proof.numeration and inquiry.evidence
        lost, drawn = sets_of_starts(proof, decider_for(proof.numeration, inquiry.budget))
        sets = [lost] if drawn.automaton.is_empty else [lost, drawn]
        solution = replace(
            _with_automata(solution, sets, proof.ir.position), _summary=_summary(inquiry.evidence)
        )
    return Finding(solution, proof)


def _with_dfa(solution: Solution, proof: WordProof) -> Solution:
    dfa, alphabet = proof.of_starts, proof.rules.alphabet
    automata = {"word": {"letters": [*alphabet], **dfa_json(dfa)}}
    return replace(
        solution,
        scope=proof.scope_under_where,
        automata=automata,
        _is_of_words=True,
        _drawing=dfa_text(dfa, alphabet),
    )


def _with_values(solution: Solution, proof: ValueProof, words: str | None) -> Solution:
    ir, table = proof.ir, proof.table
    solution = replace(solution, form=None, _sets="nim-values")
    if table is not None:
        words = periods_text(table, ir.position)
        size = len(ir.position)
        solution = replace(solution, periods=table.periods[:size], preperiods=table.starts[:size])
    elif proof.graphs:
        solution = _with_automata(solution, [*proof.graphs], (*ir.variables, "the value"))
    whose = "the nim-values of one pile" if proof.reduction else "the nim-values"
    return replace(solution, _period=f"{whose} have {words}" if words else "")


def _title(name: str) -> str:
    """Return in words what an automaton's name, which is a JSON key, stands for."""
    if not name.startswith("values"):
        return name
    mode = name.removeprefix("values")
    return "nim-values" if mode == "0" else f"nim-values in mode {mode}"


def _with_automata(solution: Solution, sets: list[Predicate], names: tuple[str, ...]) -> Solution:
    drawings = (
        f"the {_title(it.name)}; {legend(it, names)}:\n" + "\n".join(as_text(it.automaton))
        for it in sets
    )
    return replace(
        solution,
        numeration=sets[0].numeration.name,
        automata={it.name: automaton_json(it.automaton) for it in sets},
        _digits=sets[0].numeration.title,
        _drawing="\n\n".join(drawings),
    )


def _summary(evidence: Evidence) -> str:
    lines = []
    words = {Outcome.LOSS: "loses", Outcome.WIN: "wins", Outcome.DRAW: "draws"}
    masks = {outcome: evidence.codes == CODES[outcome] for outcome in words}
    *rarer, commonest = sorted(masks, key=lambda outcome: masks[outcome].sum())
    for outcome in rarer:
        if least := evidence.least(masks[outcome], SHOWN_POSITIONS + 1):
            shown = [str(p[0] if len(p) == 1 else p) for p in least[:SHOWN_POSITIONS]]
            more = ["..."] * (len(least) > SHOWN_POSITIONS)
            lines.append(f"the first player {words[outcome]} at {', '.join(shown + more)}")
    if commonest is Outcome.DRAW and (draws := int(masks[commonest].sum())):
        total = sum(int(mask.sum()) for mask in masks.values())
        lines.append(f"it is a draw at {draws:,} of the {total:,} starts that were solved")
    if (known := evidence.values) is not None and known.ndim == 1 and evidence.listed is None:
        first = (str(value) if value >= 0 else "?" for value in known[:SHOWN_VALUES].tolist())
        lines.append(f"the nim-values from 0 on: {' '.join(first)} ...")
    return "\n".join(lines)


def computed(inquiry: Inquiry, evidence: Evidence) -> Finding:
    heading, summary = inquiry.problem.game.heading, _summary(evidence)
    return Finding(
        Solution(
            heading,
            Standing.COMPUTED,
            BY_TABLE,
            evidence.scope,
            inquiry.reason,
            kind=_kind(inquiry),
            _summary=summary,
        )
    )
