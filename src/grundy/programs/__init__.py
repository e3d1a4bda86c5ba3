"""A proved pattern as a program for a judge.

A method's `Plan` says in Python expressions what there is to compute. `python` puts those into a
program as they are, and `cpp` after translating them.
"""
