"""One turn of a game against a person: what is legal, what was meant, and what is best."""
