"""A stand-alone program: join each gene to the one with which it correlates most.

usage: nearest.py PHENOTYPES.csv EDGES.csv SMALLEST_CORRELATION
"""

import csv
import sys
from pathlib import Path
from statistics import correlation

phenotypes, out, smallest = Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3])
with phenotypes.open() as file:
    _, *columns = zip(*csv.reader(file))
genes = {name: list(map(float, values)) for name, *values in columns}

with out.open("w", newline="") as file:
    edges = csv.writer(file)
    edges.writerow(["source", "target", "directed", "score"])
    for gene, values in genes.items():
        others = (other for other in genes if other != gene)
        strength, other = max((abs(correlation(values, genes[o])), o) for o in others)
        if strength >= smallest:
            edges.writerow([gene, other, "false", strength])
