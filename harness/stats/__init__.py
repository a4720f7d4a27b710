"""Array kernels. Matrices hold one variable a row, as `Dataset.columns` does."""
