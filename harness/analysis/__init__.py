"""One method on real data."""
