"""Write a results folder: its chunks, its tables and its record."""
