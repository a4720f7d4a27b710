"""Constraint-based methods: a skeleton from tests of independence, and then its orientation."""
