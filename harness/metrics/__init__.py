"""Score a result against a truth, and summarise replicates."""
