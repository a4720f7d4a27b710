"""From data as they were read to data that a method can use."""
