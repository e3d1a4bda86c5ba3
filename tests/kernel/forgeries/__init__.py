"""For each argument, small `SOUND` instances, and `FORGED` ones that each break one obligation."""
