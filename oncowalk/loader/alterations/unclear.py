"""Refusing a table that is neither clearly one of variants nor clearly a matrix of calls."""

from oncowalk.loader.networks.edge_lists import has_named_ends
from oncowalk.loader.table.columns import MISSING, is_word, listed
from oncowalk.loader.table.matrices import is_annotation_name, label_column
from oncowalk.loader.table.tables import Table

_MOST_REPEATED = 0.25


def require_matrix(table: Table) -> None:
    """A list such as gene, case, count would pass for a matrix of one tumour, called count."""
    if has_named_ends(table):
        raise table.stream.error("lists pairs of genes, not calls. Use `oncowalk load network`.")
    label = label_column(table)
    others = [i for i in table.columns if i != label and not is_annotation_name(table.header[i])]
    words = [i for i in others if (cells := _given(table, i)) and all(map(is_word, cells))]
    names = _given(table, label)
    if len(others) > 4 * len(words) + 3:
        return
    if words:
        cause = f"the column {table.header[words[0]]!r} holds text"
    elif len(names) - len(set(names)) > max(_MOST_REPEATED * len(names), 1):
        cause = f"its rows repeat the names in {table.header[label]!r}"
    else:
        return
    raise table.stream.error(
        f"is neither a table of variants nor a matrix of calls: line {table.layout.lines[0].number}"
        f" has {listed(table.header)}, and {cause}. If it lists variants, give --columns"
        " gene=COLUMN,sample=COLUMN,class=COLUMN; if it is a matrix, --format."
    )


def _given(table: Table, column: int) -> list[str]:
    return [cell for cell in table.head(column) if cell not in MISSING]
