"""Mirror results folders in MLflow."""
