"""The rules as terms: what the lifter makes, and what proofs speak of."""
