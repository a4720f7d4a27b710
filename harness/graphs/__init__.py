"""Graph kernels. `marks[x, y]` is a mark x→y; an edge with both marks is undirected."""
