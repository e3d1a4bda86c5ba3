"""Induction over DFAs that read a word."""
