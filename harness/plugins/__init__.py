"""Topologies, generators, methods and metrics, built in or the user's: find, configure and call."""
