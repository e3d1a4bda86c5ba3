"""Quantum games: players share an entangled state, apply a unitary each, and measure a choice."""

from grundy.families.quantum.quantum_game import Quantum

__all__ = ["Quantum"]
