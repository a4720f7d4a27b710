"""Damage valid files at random, and check that reading ends in a result or an InputError.

    python -m tests.files.fuzz [ROUNDS [FIRST_SEED]]

A round is decided by its seed. It fails if it raises anything else, or passes a cap on CPU time or
memory. The parsers of pgenlib, bgen and h5py are not ours, so their files stay whole.
"""

import gzip
import random
import resource
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
import zipfile
from contextlib import chdir
from pathlib import Path

from harness.errors import InputError
from harness.files.gene_sets import read_gene_sets
from harness.files.inputs import Inputs, read_inputs
from harness.files.markers import read_markers
from harness.files.networks import read_graph, read_network, read_truth
from harness.files.pairs import read_names
from harness.files.targets import read_targets
from harness.files.targets import read_truth as read_true_targets

TESTS = Path(__file__).parents[1]
MOST_SECONDS, MOST_BYTES = 20, 4 * 2**30  # the first round may have to compile a kernel
TOKENS = [
    *(
        b"",
        b"\n",
        b"\t",
        b",",
        b";",
        b" ",
        b'"',
        b"#",
        b"-",
        b".",
        b"\0",
        b"\xff",
        b"\r",
        b"0",
        b"-9",
    ),
    *(b"NA", b"inf", b"nan", b"1e999", b"9" * 30, b"id", b"IID", b"chr", b"total", b"A", b"1;2"),
    *(b"[", b"{a: b}", b"source", b"score", "\u00b2".encode(), "\u0663".encode()),
]
TEXTS = {
    "series.txt": '!Sample_characteristics_ch1\t"s: F"\t"s: M"\n"ID_REF"\ta\tb\np\t1\t2\nq\t3\t4\n',
    "counts.txt": "Geneid\tChr\tStart\tEnd\ta\tb\nA\t1;1\t1;9\t2;10\t5\t7\nB\t2\t1\t2\t0\t3\n",
    "letters.csv": "sample,u,v,age\na,AA,CT,3.5\nb,AG,TT,4\nc,GG,--,5\nd,AG,CC,6\n",
    "a.raw": "FID IID PAT MAT SEX PHENOTYPE u_A v_C\nf a 0 0 1 1 0 NA\nf b 0 0 2 2 1 0.5\n",
    "genes.gtf": '1\ts\tgene\t5\t9\t.\t+\t.\tgene_id "GA";\n' * 2,
    "genes.csv": "gene,chr,start,end\nGA,1,5,9\nGA,X,5,9\nGB,2,5,9\n",
    "tetrad.txt": "Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A --> B\n2. C <-> B\n",
    "marks.csv": ",A,B,C\nA,0,0,-1\nB,0,0,-1\nC,1,1,0\n",
    "edges.csv": "source,target,effect,kind,maf,p\nV,A,0.3,variant,0.2,0.1\nA,B,1,gene,,0.5\n",
    "triples.tsv": "A\tB\t1\nB\tC\t0\n",
    "targets.csv": "gene,downstream,score,effect\nA,1,0.5,2\nB,0,0.1,0\n",
    "markers.csv": "set,variant\n1,u\n1,v\n2,w\n",
    "sets.gmt": "one\tx\tA\tB\ntwo\tx\tC\n",
}


def study(**flags):
    return lambda: read_inputs(Inputs(**{key: _path(key, value) for key, value in flags.items()}))


def _path(key, value):
    return [Path(value)] if key == "positions" else value if key == "group" else Path(value)


def alone(name, *readers):
    return [(name, lambda read=read: read(name)) for read in readers]


EQTL = {"phenotypes": "expression.bed", "genotypes": "calls.bed"}
TARGETS = [  # the file to damage, and how to read it
    *[
        (name, study(genotypes=name))
        for name in ("a.raw", "calls.traw", "letters.csv", "multi.vcf")
    ],
    *[(name, study(genotypes=name)) for name in ("dosages.vcf", "probabilities.vcf", "qtl2.zip")],
    *[
        (f"calls.{end}", study(genotypes=f"calls.{end}"))
        for end in ("bed", "bim", "fam", "ped", "map")
    ],
    *[(name, study(genotypes="multi.pgen")) for name in ("multi.pvar", "multi.psam")],
    ("calls.sample", study(genotypes="calls.bgen")),
    *[(name, study(genotypes=name)) for name in ("f2-csv.csv", "f2-csvr.csv")],
    ("f2-csvsr_phe.csv", study(genotypes="f2-csvsr_gen.csv", phenotypes="f2-csvsr_phe.csv")),
    *[
        (name, study(genotypes="qtl2.yaml"))
        for name in ("qtl2.yaml", "geno.csv", "pmap.csv", "covar.csv")
    ],
    *[(name, study(phenotypes=name)) for name in ("expression.bed", "counts.txt", "letters.csv")],
    *[(name, study(phenotypes=name)) for name in ("a13_text.gct", "expression.bed.gz")],
    ("pheno.csv", study(phenotypes="pheno.csv", genotypes="geno.csv")),
    ("series.txt", study(phenotypes="series.txt", group="s=M")),
    *[(name, study(**EQTL, covariates=name)) for name in ("plink1.eigenvec", "calls.psam")],
    *[(name, study(**EQTL, instruments=name)) for name in ("permuted.txt", "permuted-headed.txt")],
    *[(name, study(**EQTL, positions=name)) for name in ("genes.gtf", "genes.csv", "calls.map")],
    *alone("tetrad.txt", read_network),
    *alone("marks.csv", read_network, read_truth),
    *alone("edges.csv", read_network, read_graph),
    *alone("triples.tsv", read_network, read_truth),
    *alone("targets.csv", read_targets, read_true_targets),
    *alone("markers.csv", read_markers, lambda name: read_names(name, "variant")),
    *alone("sets.gmt", read_gene_sets),
]


def damaged(content, rng):
    for _ in range(rng.choice((1, 1, 2, 5))):
        lines = content.split(b"\n")
        line = rng.randrange(min(len(lines), rng.choice((4, 1000))))
        separator = max((b"\t", b",", b" "), key=lines[line].count)
        cells = lines[line].split(separator)
        cell = rng.randrange(min(len(cells), rng.choice((7, 1000))))
        match rng.randrange(8):
            case 0:
                lines[line:] = [lines[line][: rng.randrange(len(lines[line]) + 1)]]
            case 1:
                lines[line : line + 1] = [lines[line]] * rng.choice((0, 2))
            case 2:
                cells[cell : cell + 1] = [cells[cell]] * rng.choice((0, 2))
                lines[line] = separator.join(cells)
            case 3:  # a whole column
                new = rng.choice([[], [rng.choice(TOKENS)]])
                rows = [text.split(separator) for text in lines[line:]]
                lines[line:] = [separator.join(r[:cell] + new + r[cell + 1 :]) for r in rows]
            case 4:
                place = rng.randrange(len(lines[line]) + 1)
                lines[line] = lines[line][:place] + rng.choice(TOKENS) + lines[line][place:]
            case _:
                cells[cell] = rng.choice(TOKENS)
                lines[line] = separator.join(cells)
        content = b"\n".join(lines)
    return content


def write_files():
    shutil.copytree(TESTS / "files" / "written", ".", dirs_exist_ok=True)
    shutil.copy(TESTS / "cases" / "gct-metadata" / "a13_text.gct", ".")
    zipfile.ZipFile("qtl2.zip").extractall()
    Path("expression.bed").write_bytes(gzip.decompress(Path("expression.bed.gz").read_bytes()))
    for name, text in TEXTS.items():
        Path(name).write_text(text)


def out_of_time(*_):
    raise SystemExit(f"a round took more than {MOST_SECONDS} seconds")


def failures(seeds):
    """For each place at which reading failed wrongly: a seed, its file and the error."""
    found, refused = {}, 0
    write_files()
    for _, read in TARGETS:
        read()  # whole files must be read
    for seed in seeds:
        name, read = TARGETS[seed % len(TARGETS)]
        whole = Path(name).read_bytes()
        Path(name).write_bytes(damaged(whole, random.Random(seed)))
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            read()
        except InputError:
            refused += 1
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = [frame for frame in frames if "harness" in frame.filename][-1]
            found.setdefault(f"{place.filename}:{place.lineno}", f"seed {seed}, {name}: {error!r}")
        Path(name).write_bytes(whole)
    print(f"{len(seeds):,} rounds, of which {refused:,} were refused.")
    return found


def main(rounds=10_000, first=0):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, out_of_time)
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        found = failures(range(first, first + rounds))
    signal.setitimer(signal.ITIMER_PROF, 0)
    for place, error in found.items():
        print(place, error)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
