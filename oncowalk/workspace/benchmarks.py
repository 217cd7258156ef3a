"""Gene lists that score or label rankings. They are read here, and never reach a method."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from oncowalk.model import Names
from oncowalk.workspace.contents import Contents


@dataclass(frozen=True)
class BenchmarkFile:
    path: Path
    cancer_type: str | None = None
    """For a table of many cancers; by default, the cohort's name."""

    def genes(self, cohort: str, contents: Contents) -> Names:
        from oncowalk.loader.seeds import cancer_types_apply, read_gene_list

        cancer_type = self.cancer_type or (cohort if cancer_types_apply(self.path) else None)
        listed = read_gene_list(self.path, cancer_type=cancer_type).value
        return listed.renamed(contents.resolver.resolve(listed.genes).symbols).genes


def annotated(table: pd.DataFrame, path: Path, contents: Contents) -> pd.DataFrame:
    """The table with each gene's ``status`` in the list."""
    from oncowalk.loader.seeds import read_gene_status

    listed = read_gene_status(path).value
    status = dict(zip(contents.resolver.resolve(listed.genes).symbols, listed.status, strict=True))
    return table.assign(status=table["gene"].map(status).fillna(""))
