"""The kinds of parameter that a position can have. A position is any mix of them."""
