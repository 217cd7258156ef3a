"""Lists of genes: seeds, and also panels and benchmarks."""

from oncowalk.loader.seeds.reader import cancer_types_apply, read_gene_list, read_gene_status

__all__ = ["cancer_types_apply", "read_gene_list", "read_gene_status"]
