"""Structure learners for linear models that optimise a score or a causal order."""
