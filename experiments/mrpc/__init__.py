"""Badsha & Fu 2019: MRPC against mmhc, PC, findr, CIT and QPSO.

Each claim's rule is in the docstring of the function that checks it.
"""
