"""The blocks and phrases from which explanations are made."""
