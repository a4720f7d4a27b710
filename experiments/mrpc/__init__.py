"""Badsha & Fu 2019: MRPC against mmhc, PC, findr, CIT and QPSO."""
