"""How many samples a method needs to find an edge."""
