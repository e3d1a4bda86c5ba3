"""Induction over folds of any number of piles."""
