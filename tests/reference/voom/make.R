library(edgeR)
counts <- as.matrix(read.csv("counts.csv", row.names = 1))
ko <- startsWith(colnames(counts), "ko")
batch <- seq_along(ko) %% 2
y <- DGEList(counts, group = ko)
y <- calcNormFactors(y[filterByExpr(y), , keep.lib.sizes = FALSE])
sizes <- y$samples$lib.size * y$samples$norm.factors
write.csv(data.frame(size = sizes), "sizes.csv", row.names = FALSE)
designs <- list(plain = cbind(1, ko), batch = cbind(1, batch, ko))
for (name in names(designs)) {
  fit <- eBayes(lmFit(voom(y, designs[[name]]), designs[[name]]))
  table <- topTable(fit, coef = "ko", n = Inf, sort.by = "none")
  write.csv(signif(table[c("logFC", "t", "P.Value")], 8), paste0(name, "_out.csv"), quote = FALSE)
}
