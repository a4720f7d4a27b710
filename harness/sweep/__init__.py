"""A sweep: plan it, execute what is missing, and store the rows."""
