"""What the methods share that prove who wins by induction over a few numbers."""
