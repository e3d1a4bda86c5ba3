"""Explanations: a strategy and its proof in words, made from a certificate."""
