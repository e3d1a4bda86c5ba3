"""The lifter: runs the rules' syntax tree on unknown positions to get the model.

It is sound by refusing: what it does not understand raises `LiftError` with the line.
"""
