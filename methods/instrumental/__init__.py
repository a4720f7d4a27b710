"""Baselines that use cis variants as instruments for their genes."""
