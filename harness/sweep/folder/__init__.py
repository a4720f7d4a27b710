"""A results folder: write it, read it back, compare its methods, and merge it with others."""
