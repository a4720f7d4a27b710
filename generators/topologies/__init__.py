"""Topologies. One that takes `rng` is drawn anew for each replicate."""
