"""From what the user wrote to cells, methods and seeds."""
