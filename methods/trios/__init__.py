"""Methods that judge one trio at a time: a gene's variants, the gene, and a candidate target."""
