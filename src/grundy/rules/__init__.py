"""Rules: how users write them, what their positions are, and how they are run."""
