"""Topologies (who causes whom) and data generators (samples from a topology)."""
