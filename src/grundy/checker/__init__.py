"""The certificate checker. It derives its own obligations and shares no code with the prover."""
