"""Restricted forms of the model, each of which some argument needs."""
