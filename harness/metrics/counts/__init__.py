"""Compare a result with a truth, and count what each task's metrics are worked out from."""
