"""Sweeps, and the commands made of them. `run.py` joins the four folders."""
