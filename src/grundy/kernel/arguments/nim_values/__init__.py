"""Nim-values by induction, by a repeating window, or by Guy and Smith's theorem."""
