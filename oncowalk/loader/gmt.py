"""GMT files: a line for each set of genes, with its name, a description and then its genes."""

import re

from oncowalk.loader.table.tables import Table

_DESCRIPTION = re.compile(r"https?:|R-[A-Z]{3}-\d")


def is_gmt(table: Table) -> bool:
    """Whether the file is named as one, or has links or Reactome's ids in its second column."""
    described = all(len(row) > 2 and _DESCRIPTION.match(row[1]) for row in table.layout.rows)
    return described or ".gmt" in table.stream.origin.name.lower()


def gmt_lines(table: Table) -> list[str]:
    """The lines that hold a set, without comments and titles."""
    separator = table.layout.separator
    lines = table.stream.text().split("\n")
    return [line for line in lines if separator in line.strip(f" {separator}") and line[0] != "#"]
