"""One module per paper: its figures, its tables and the claims that it checks."""
