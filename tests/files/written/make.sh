#!/usr/bin/env bash
# Writes this folder: one small simulated study, as each of the field's tools saves it.
# Needs plink1.9, plink2, bcftools, tabix, QTLtools, R with qtl, and Python with anndata.
# The files here are from PLINK 1.90b6.26 and 2.00a3.5, bcftools 1.16, QTLtools 1.3.1,
# R/qtl 1.58 and anndata 0.12. QTL2_RSCRIPT names an Rscript that has qtl2.
set -euo pipefail
cd "$(dirname "$0")"

"${PYTHON:-python}" - <<'END'
import anndata, numpy as np, pandas as pd, scipy.sparse

rng = np.random.default_rng(1)
n, samples = 30, [f"P{i:02}" for i in range(30)]
sites = [("1", 1000, "A", "G"), ("1", 2000, "C", "T"), ("2", 1000, "AT", "A"), ("2", 9000, "G", "C")]
sites += [("3", 1000, "C", "A"), ("X", 5_000_000, "T", "C")]
alleles = (rng.random((len(sites), n, 2)) < 0.3).astype(int)
head = "##fileformat=VCFv4.2\n" + "".join(f"##contig=<ID={c}>\n" for c in "123X")
head += '##FILTER=<ID=q10,Description="">\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
head += '##FORMAT=<ID=DS,Number=A,Type=Float,Description="">\n'
head += "\t".join(["#CHROM", *"POS ID REF ALT QUAL FILTER INFO FORMAT".split(), *samples]) + "\n"

def write(name, field, cells, sites=sites, failed=None):
    rows = (
        [c, str(p), f"rs{k + 1}", ref, alt, ".", "q10" if k == failed else "PASS", ".", field, *row]
        for k, ((c, p, ref, alt), row) in enumerate(zip(sites, cells))
    )
    open(name, "w").write(head + "".join("\t".join(row) + "\n" for row in rows))

calls = [[f"{a}|{b}" for a, b in row] for row in alleles]
calls[1][4] = "./."
calls[5][::2] = [str(a) for a in alleles[5, ::2, 0]]  # the males
write("calls.vcf", "GT", calls)
calls[0] = [call.replace("1", "2") for call in calls[0][:-4]] + ["0|1", "1|2", "0|0", "0|0"]
write("multi.vcf", "GT", calls, [("1", 1000, "A", "G,T"), *sites[1:]], failed=3)
dosages = np.abs(alleles.sum(axis=2) - rng.random((len(sites), n)) / 3).round(2).astype(str)
dosages[1, 4] = "."
write("dosages.vcf", "DS", dosages[:5])

people = pd.DataFrame({"#IID": samples, "SEX": [1, 2] * 15, "status": [1, 1, 2] * 10})
people.loc[3, "status"] = -9
people.to_csv("people.psam", sep="\t", index=False)
traits = (rng.normal(size=(3, n)) + alleles[[0, 2, 4]].sum(axis=2) * [[3], [3], [0]]).round(2)
bed = pd.DataFrame({"#chr": [1, 2, 3], "start": 999, "end": 1000, "pid": ["GA", "GB", "GC"]})
bed = bed.assign(gid=[7, 8, 9], strand=list("+-+")).join(pd.DataFrame(traits, columns=samples))
bed.to_csv("expression.bed", sep="\t", index=False)

obs = pd.DataFrame({"batch": [1, 2, 3] * 10, "status": ["KO", "WT", None] * 10}, samples)
for name, form in (("dense", np.array), ("csr", scipy.sparse.csr_matrix), ("csc", scipy.sparse.csc_matrix)):
    anndata.AnnData(form(traits.T), obs, pd.DataFrame(index=["GA", "GB", "GC"])).write(f"{name}.h5ad")
END

quiet() { "$@" >/dev/null; }
quiet plink2 --vcf calls.vcf --psam people.psam --make-pgen --out calls
quiet plink2 --pfile calls --make-pgen vzs erase-phase --out packed
quiet plink2 --pfile calls --export A-transpose --out calls
quiet plink2 --pfile calls --export bgen-1.2 --out calls
quiet plink2 --pfile packed vzs --export bgen-1.1 --out old
quiet plink2 --pfile calls --make-bed --out calls
quiet plink1.9 --bfile calls --recode --out calls
quiet plink1.9 --bfile calls --make-bed --out minor
quiet plink1.9 --bfile calls --snps-only --recode compound-genotypes --out compound
quiet plink1.9 --bfile calls --pca 2 --out plink1
quiet plink2 --pfile calls --pca 2 --bad-freqs --out plink2
quiet plink2 --vcf multi.vcf --psam people.psam --make-pgen --out multi
quiet plink2 --vcf dosages.vcf dosage=DS --make-pgen --out dosages
quiet plink2 --pfile dosages --export bgen-1.3 ref-first --out dosages
quiet plink2 --pfile dosages --export vcf vcf-dosage=GP --out probabilities
quiet plink2 --pfile dosages --export A-transpose --out dosages
bcftools view --no-version -Ob -o calls.bcf calls.vcf
bcftools norm --no-version -m- multi.vcf | bcftools view --no-version -f PASS -o split.vcf

bgzip -f expression.bed && tabix -f -p bed expression.bed.gz
bgzip -c calls.vcf >calls.vcf.gz && tabix -f -p vcf calls.vcf.gz
cis() { quiet QTLtools cis --vcf calls.vcf.gz --bed expression.bed.gz --seed 1 "$@"; }
cis --permute 200 --out permuted.txt
cis --nominal 1 --out nominal.txt
cis --permute 200 --std-err --chunk 0 1 --out header.txt
cis --permute 200 --std-err --out body.txt
cat header.txt body.txt >permuted-headed.txt
quiet QTLtools pca --bed expression.bed.gz --center --scale --out qtltools

Rscript - <<'END' >/dev/null
library(qtl)
set.seed(1)
map <- sim.map(c(50, 40), n.mar = 3, include.x = FALSE)
for (type in c("f2", "bc", "riself")) {
  cross <- sim.cross(map, n.ind = 20, type = type, missing.prob = 0.05,
                     partial.missing.prob = if (type == "f2") 0.05 else 0)
  cross$pheno <- data.frame(liver = c(NA, round(rnorm(19), 2)), spleen = round(rnorm(20), 2),
                            sex = factor(rep(c("female", "male"), 10)), id = paste0("m", 1:20))
  for (format in if (type == "f2") c("csv", "csvr", "csvs", "csvsr") else "csv")
    write.cross(cross, format, paste(type, format, sep = "-"))
  write.csv(pull.geno(cross), paste0(type, "-answer.csv"), row.names = FALSE)
  if (type == "f2") saveRDS(cross, "f2.rds")
}
END
"${QTL2_RSCRIPT:-Rscript}" - <<'END' >/dev/null
library(qtl2)
cross <- readRDS("f2.rds")
geno <- do.call(cbind, lapply(cross$geno, `[[`, "data"))
letters <- matrix(c("SS", "SB", "BB", "notBB", "notSS")[geno], 20, dimnames = list(cross$pheno$id, colnames(geno)))
save <- function(table, name) write.csv(table, name, row.names = FALSE, quote = FALSE, na = "-")
save(data.frame(marker = colnames(geno), t(letters)), "geno.csv")
save(cross$pheno[c("id", "liver", "spleen")], "pheno.csv")
save(data.frame(id = cross$pheno$id, gender = substr(cross$pheno$sex, 1, 1)), "covar.csv")
map <- data.frame(marker = colnames(geno), chr = rep(1:2, each = 3),
                  pos = round(unlist(lapply(cross$geno, `[[`, "map")), 3))
save(map, "gmap.csv")
save(transform(map, pos = 2 * pos + 3), "pmap.csv")
write_control_file("qtl2.yaml", "f2", geno_file = "geno.csv", geno_transposed = TRUE,
  pheno_file = "pheno.csv", covar_file = "covar.csv", gmap_file = "gmap.csv", pmap_file = "pmap.csv",
  geno_codes = c(SS = 1, SB = 2, BB = 3, notBB = 4, notSS = 5), alleles = c("S", "B"),
  sex_covar = "gender", sex_codes = c(f = "female", m = "male"), overwrite = TRUE)
read <- read_cross2("qtl2.yaml")
stopifnot(all(do.call(cbind, read$geno) == replace(geno, is.na(geno), 0)))
END
"${PYTHON:-python}" -m zipfile -c qtl2.zip qtl2.yaml geno.csv pheno.csv covar.csv gmap.csv pmap.csv
gzip -nf ./*.h5ad
rm -f ./*.log ./*.nosex ./*.hh ./*.eigenval ./*.tbi ./*.pca_stats calls.vcf.gz {header,body}.txt f2.rds
rm -f {geno,pheno,covar,gmap,pmap}.csv qtl2.yaml people.psam
