"""A reduction: play in which a collection in the extra state stays short."""
