"""Comparing two games: by their tables, their moves, and their proved patterns."""
