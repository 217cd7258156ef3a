"""Tables of gene features: coding lengths, covariates of the mutation rate, and positions."""

import re
from collections.abc import Iterable

import numpy as np

from oncowalk.loader.gene_coordinates import PLACE_NAMES, gene_coordinates
from oncowalk.loader.isoforms import genes_of_isoforms
from oncowalk.loader.samples import SAMPLE_COLUMNS, is_barcode
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import NO_GENE, Column, are_numbers, listed
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.matrices import ID_COLUMNS, SYMBOL_COLUMNS
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Floats, GeneFeatures, Loaded, names
from oncowalk.model.genome import chromosome_number

_CONSTRAINT = {"loeuf": ("oe_lof_upper",), "mu_syn": (), "mu_mis": (), "mu_lof": ()}
"""All that is kept of gnomAD's table, whose lengths and positions are of other transcripts."""
_FEATURE_COLUMNS = {
    "coding_length": ("gene length", "length", "cds_length", "cds"),
    "expression": ("expression_CCLE", "expr"),
    "replication_time": ("reptime", "replication timing"),
    "noncoding_mutation_rate": (),
    "gc_content": ("local_GC_content", "gc"),
    "hic_compartment": ("hic",),
    "gene_density": ("local_gene_density",),
    **_CONSTRAINT,
    **{f"pc{number}": () for number in range(1, 21)},
    **PLACE_NAMES,
}
_FEATURES = {key(s): name for name, others in _FEATURE_COLUMNS.items() for s in (name, *others)}


def read_features(path: Data, *, build: str | None = None) -> Loaded[GeneFeatures]:
    """Coding lengths, mutation-rate covariates or gene coordinates; several tables join.

    Parameters
    ----------
    path : Data
        A table of genes and numeric columns, such as coding_length, or chromosome, start and end.
    build : str, optional
        The genome build of a table of coordinates, if its positions do not tell: GRCh37 or GRCh38.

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
    stream = Stream(path)
    if (matrix := stream.r_matrix) is not None and build is None:
        columns = _named(enumerate(matrix.columns), list(matrix.columns), stream)
        values = matrix.values[:, list(columns.values())].astype(np.float64)
        return _loaded(Column.of(matrix.rows), list(columns), values, [], stream)
    table = Table.open(stream)
    found = table.find(*SYMBOL_COLUMNS, *ID_COLUMNS)
    label = table.columns[0] if found is None else found
    if key(table.header[label]) in _FEATURES:
        table.need("gene")
    if (sample := table.find(*SAMPLE_COLUMNS)) is not None and sample != label:
        raise stream.error(
            f"has rows for samples (its column {table.header[sample]!r}), not one for each gene."
            " Load calls with `oncowalk load mutations`."
        )
    if any(map(is_barcode, table.head(label))):
        raise stream.error("has rows for samples, not genes. Load segments as mutations.")
    ids = {key(name) for name in ID_COLUMNS}
    candidates = [
        (i, name)
        for i in table.columns
        if i != label
        and key(name := table.header[i]) not in ids
        and (key(name) in _FEATURES or are_numbers(table.head(i)))
    ]
    columns = _named(candidates, table.header, stream)
    if build is not None or columns.keys() & _FEATURE_COLUMNS.keys() == PLACE_NAMES.keys():
        return gene_coordinates(table, label, build)
    if table.has("oe_lof_upper"):
        columns = {name: i for name, i in columns.items() if name in _CONSTRAINT}
    chromosome = columns.pop("chromosome", None)
    rows = table.read([label, chromosome], list(columns.values()), limit=limits.GENES)
    (gene, chromosomes), values, order = rows.text, rows.numbers, list(columns)
    if chromosome is not None:
        numbers = chromosomes.each(lambda name: chromosome_number(name) or np.nan, np.float64)
        values, order = np.column_stack([values, numbers]), [*order, "chromosome"]
    used = (label, chromosome, *columns.values())
    unused = [table.header[i] for i in table.columns if i not in used]
    return _loaded(gene, order, values, unused, stream)


def _named(
    candidates: Iterable[tuple[int, str]], header: list[str], stream: Stream
) -> dict[str, int]:
    """The columns by their standard names."""
    columns: dict[str, int] = {}
    for i, name in candidates:
        columns.setdefault(_FEATURES.get(key(name), re.sub(r"\W+", "_", name.lower())), i)
    if not columns.keys() & _FEATURE_COLUMNS.keys() - {"chromosome"}:
        raise stream.error(
            f"has no gene feature that methods use; its columns are {listed(header, 5)}."
            " Name one coding_length, expression or replication_time."
        )
    stream.check_keys("column", [header[i] for i in columns.values()])
    return columns


def _loaded(
    gene: Column, order: list[str], values: Floats, unused: list[str], stream: Stream
) -> Loaded[GeneFeatures]:
    limits.GENES.check(len(gene), stream.origin)
    stream.check_keys("gene", gene.values)
    values[np.isinf(values)] = np.nan
    tally = Tally.of(stream, "table of features", "genes", len(gene))
    tally.drop(gene.among(NO_GENE), "without a gene")
    if "coding_length" in order:
        length = values[:, order.index("coding_length")]
        if unusable := np.count_nonzero(length <= 0):
            tally.notes.append(f"{unusable:,} lengths are not positive and count as missing.")
            length[length <= 0] = np.nan
    tally.drop(np.isfinite(values).sum(axis=1) == 0, "with no values")
    tally.notes.append(f"Features: {', '.join(order)}.")
    if unused:
        tally.notes.append(f"Columns not used: {listed(unused)}.")
    # A gene that is listed only by its isoforms takes the features of one.
    whole, typed = genes_of_isoforms(gene.values), set(gene.values)
    stands_in = np.array([bool(name) and name not in typed for name in whole], dtype=bool)
    genes = np.where(stands_in, whole, gene.values)[gene.code]
    value = GeneFeatures(genes[tally.kept], names(order), values[tally.kept])
    return Loaded(value, tally.account())
