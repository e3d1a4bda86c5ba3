"""The trusted checker. It alone makes a Theorem, and imports no lifter, search or method."""
