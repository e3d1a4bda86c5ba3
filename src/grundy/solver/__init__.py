"""Exact outcomes on finite ranges: the reference solver, and compiled sweeps that must match it."""
