"""A sweep: read the experiment, plan its cells, execute what is missing, store and track it."""
