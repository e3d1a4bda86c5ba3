"""Pictures of outcomes, nim-values and automata."""
