"""The loop of solving, guessing and proving, and the answers that come out of it."""
