"""Statistics of a data set that methods, generators, metrics and preparation share."""
