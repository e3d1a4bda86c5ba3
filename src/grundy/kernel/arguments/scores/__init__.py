"""Induction on the score, for states that are a few numbers."""
