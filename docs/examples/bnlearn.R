# bnlearn's hill climbing as a plug-in, with no arcs into variants.
suppressMessages(library(bnlearn))

hill_climb <- function(data, score = "bic-g") {
  samples <- as.data.frame(cbind(data$genotypes, data$phenotypes))
  forbidden <- expand.grid(from = names(samples), to = data$variant_names, stringsAsFactors = FALSE)
  amat(hc(samples, score = score, blacklist = forbidden[forbidden$from != forbidden$to, ]))
}
