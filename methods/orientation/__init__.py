"""Methods that direct the edges between traits by the traits' markers."""
