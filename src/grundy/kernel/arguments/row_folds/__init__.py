"""Induction over one fold of a row, for moves that change a few neighbouring cells."""
