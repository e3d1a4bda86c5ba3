"""The kinds of argument, one folder each: its data, its JSON, and why its obligations suffice."""
