"""Rules: how users write them, how they are run, and how they are lifted to the IR."""
