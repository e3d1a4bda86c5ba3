"""From a pattern to its proof: an invariant, a ranking, and a strategy that is given outright.

With the winning moves named, no obligation has a quantifier.
"""
