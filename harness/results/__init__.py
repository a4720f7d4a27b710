"""A results folder, read back: its tables, the comparison of its methods, and merging."""
