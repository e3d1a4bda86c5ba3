"""The sentences that state a pattern."""

__all__ = ["outcome_statement", "value_statement"]

LONGEST_VALUE = 600


def value_statement(value: str | None) -> str:
    if value is None or len(value) > LONGEST_VALUE:
        return "the nim-values are those in the proof; --json and --certificate have them"
    return f"the nim-value is  {value}"


def outcome_statement(wins: str | None, draws: str | None, is_of_words: bool) -> list[str]:
    """Say who wins, and where it is a draw. None stands for an automaton without a formula."""
    if wins is None and is_of_words:
        return ["an automaton that reads the word says who wins"]
    if wins is None:
        lines = ["the first player loses exactly where an automaton accepts the position's digits"]
        if draws is None:
            lines.append("it is a draw exactly where a second one does")
        return lines
    constant = {"True": "the first player always wins", "False": "the first player never wins"}
    lines = [constant.get(wins, f"the first player wins exactly when  {wins}")]
    if draws == "True":
        lines.append("it is always a draw")
    elif draws not in (None, "False"):
        lines.append(f"it is a draw exactly when  {draws}")
    return lines
