"""What the public functions return: frozen data, with its text and its JSON."""
