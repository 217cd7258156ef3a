"""Tables of gene features: coding lengths and covariates of the mutation rate."""

import re

import numpy as np

from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import NO_GENE, are_numbers, listed
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import GeneFeatures, Loaded, names

_FEATURE_COLUMNS = {
    "coding_length": ("gene length", "length", "cds_length", "cds"),
    "expression": ("expression_CCLE", "expr"),
    "replication_time": ("reptime", "replication timing"),
    "noncoding_mutation_rate": (),
    "gc_content": ("local_GC_content", "gc"),
    "hic_compartment": ("hic",),
    "gene_density": ("local_gene_density",),
    "chromosome": ("chr", "chrom"),
    "start": (),
    "end": (),
}
_FEATURES = {key(s): name for name, others in _FEATURE_COLUMNS.items() for s in (name, *others)}


def read_features(path: Data) -> Loaded[GeneFeatures]:
    """Coding lengths or mutation-rate covariates; several tables join.

    Parameters
    ----------
    path : Data
        A table of genes and numeric columns, such as coding_length or replication_time.

    Returns
    -------
    Loaded[GeneFeatures]
        The numeric columns; those that methods know get their standard names.

    Examples
    --------
    >>> features = read_features([("gene", "cds_length"), ("TP53", 1182), ("KRAS", 570)]).value
    >>> features.columns.tolist(), features.values.tolist()
    (['coding_length'], [[1182.0], [570.0]])
    """
    table = Table.open(Stream(path))
    found = table.find(*SYMBOL_COLUMNS, *ID_COLUMNS)
    label = table.columns[0] if found is None else found
    if key(table.header[label]) in _FEATURES:
        table.need("gene")
    ids = {key(name) for name in ID_COLUMNS}
    columns: dict[str, int] = {}
    for i in table.columns:
        name = table.header[i]
        if (
            i != label
            and key(name) not in ids
            and (key(name) in _FEATURES or are_numbers(table.head(i)))
        ):
            columns.setdefault(_FEATURES.get(key(name), re.sub(r"\W+", "_", name.lower())), i)
    if not columns.keys() & _FEATURE_COLUMNS.keys() - {"chromosome"}:
        raise table.stream.error(
            f"has no gene feature that methods use; its columns are {listed(table.header, 5)}."
            " Name one coding_length, expression or replication_time."
        )
    chromosome = columns.pop("chromosome", None)
    rows = table.read([label, chromosome], list(columns.values()), limit=limits.GENES)
    (gene, chromosomes), values, order = rows.text, rows.numbers, list(columns)
    table.stream.check_keys("gene", gene.values)
    table.stream.check_keys("column", [table.header[i] for i in columns.values()])
    if chromosome is not None:
        values = np.column_stack([values, chromosomes.each(_chromosome_number, np.float64)])
        order.append("chromosome")
    values[np.isinf(values)] = np.nan
    tally = Tally.of(table.stream, "table of features", "genes", len(gene))
    tally.drop(gene.among(NO_GENE), "without a gene")
    if "coding_length" in order:
        length = values[:, order.index("coding_length")]
        if unusable := np.count_nonzero(length <= 0):
            tally.notes.append(f"{unusable:,} lengths are not positive and count as missing.")
            length[length <= 0] = np.nan
    tally.drop(np.isfinite(values).sum(axis=1) == 0, "with no values")
    tally.notes.append(f"Features: {', '.join(order)}.")
    used = (label, chromosome, *columns.values())
    if unused := [table.header[i] for i in table.columns if i not in used]:
        tally.notes.append(f"Columns not used: {listed(unused)}.")
    value = GeneFeatures(gene.cells[tally.kept], names(order), values[tally.kept])
    return Loaded(value, tally.account())


def _chromosome_number(name: str) -> float:
    name = name.upper().removeprefix("CHR").removesuffix(".0")
    return float(name) if name.isdecimal() else {"X": 23, "Y": 24}.get(name, np.nan)
