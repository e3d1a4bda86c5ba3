"""Arguments that two games never differ, or that they first differ at some position."""
