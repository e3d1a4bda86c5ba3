"""Patterns and their proofs as data, and the certificate format."""
