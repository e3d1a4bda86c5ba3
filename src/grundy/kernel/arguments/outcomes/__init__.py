"""Induction on who wins, for states that are a few numbers."""
