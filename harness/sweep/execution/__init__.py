"""Run the missing replicates in supervised workers, here or on a cluster."""
