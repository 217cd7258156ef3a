"""Which column of a table of variants holds what: by its name, or as the user says."""

import re
from collections.abc import Mapping

import numpy as np

from oncowalk.errors import InputError
from oncowalk.loader.alterations.dialects import Dialect
from oncowalk.loader.alterations.variant_classes import kind_of
from oncowalk.loader.alterations.variant_table import (
    NUMBER_COLUMNS,
    TEXT_COLUMNS,
    VariantTable,
    population_columns,
)
from oncowalk.loader.table.columns import MISSING, Column, listed
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.tables import Rows, Table

ROLES = (
    *("gene", "sample", "class", "change", "patient", "chromosome", "ref", "alt", "filter"),
    *(*NUMBER_COLUMNS, "population_frequency"),
)
"""What ``--columns`` can name."""
FILE_NAME = "-"
"""As the sample's column, it says that the whole file is one tumour."""

_PLAIN_DEPTH = ("depth", "read_depth", "total_depth", "DP", "reads")
"""In a MAF these come from a VCF's INFO, which adds the normal's reads to the tumour's."""
_SAMPLE_LIKE = re.compile(r"sample|patient|barcode|subject|donor|^case|^tumou?r(id|name)?$")


def lists_variants(table: Table) -> bool:
    """Whether a table has a row for each variant, and is no matrix."""
    gene, sample, effect, position, ref, alt = (
        table.find(*(TEXT_COLUMNS | NUMBER_COLUMNS)[role]) is not None
        for role in ("gene", "sample", "class", "position", "ref", "alt")
    )
    annovar = any(key(name).startswith("exonicfunc") for name in table.header)
    named = effect or annovar or table.has("Tumor_Sample_Barcode")
    return named or (gene and sample) or (position and (ref or alt))


def read_variants(
    table: Table, dialect: Dialect, named: Mapping[str, str]
) -> tuple[VariantTable, int | None]:
    """The table's rows by role, and the column of their classes."""
    found = _found(table, dialect, named)
    _require(table, dialect, found, named)
    needed = [role for role in ("gene", "sample", "class") if role in found]
    text = {
        role: found[role] for role in (*needed, *found) if role in {*TEXT_COLUMNS, *dialect.columns}
    }
    numbers = {role: found[role] for role in NUMBER_COLUMNS if role in found}
    populations = population_columns(table.header, from_vep=dialect.name == "VEP table")
    populations = [i for i in populations if i not in found.values()]
    if "population_frequency" in found:
        populations = [found["population_frequency"]]
    wanted = [*numbers.values(), *populations]
    if table.rows:
        rows = table.read(list(text.values()), wanted, required=len(needed), lenient=True)
    else:
        rows = Rows([Column.of([])] * len(text), np.empty((0, len(wanted))), 0)
    values = list(rows.numbers.T)
    read = VariantTable.of(
        dict(zip(text, rows.text, strict=True)),
        dict(zip(numbers, values, strict=False)),
        values[len(numbers) :],
    )
    return dialect.mend(read), found["class"]


def _found(table: Table, dialect: Dialect, named: Mapping[str, str]) -> dict[str, int]:
    """Each column serves one role: the user's, or else the first that knows its name."""
    found: dict[str, int] = {}
    for role, name in named.items():
        if role not in ROLES:
            raise InputError(f"--columns has no role {role!r}; choose from {', '.join(ROLES)}.")
        if (role, name) != ("sample", FILE_NAME):
            column = table.header.index(name) if name in table.header else table.need(name)
            if column in found.values():
                raise InputError(f"--columns gives {name!r} two roles. Give it one.")
            found[role] = column
    usual = TEXT_COLUMNS | NUMBER_COLUMNS
    for role in {**usual, **dialect.columns}:
        names = (*dialect.columns.get(role, ()), *usual.get(role, ()))
        if role == "depth" and "ref_reads" not in found and not table.has("Hugo_Symbol"):
            names += _PLAIN_DEPTH
        free = [i for i in map(table.find, names) if i is not None and i not in found.values()]
        if free and role not in named:
            found[role] = max(free, key=lambda i: _credit(table, i)) if role == "class" else free[0]
    return found


def _credit(table: Table, column: int) -> int:
    """2 for a column whose first rows hold classes, 1 if they are blank, 0 for SNV or the like."""
    words = [word for word in table.head(column) if word not in MISSING]
    return 1 if not words else 2 * (2 * sum(kind_of(word) >= 0 for word in words) >= len(words))


def _require(
    table: Table, dialect: Dialect, found: Mapping[str, int], named: Mapping[str, str]
) -> None:
    lacking = [role for role in ("gene", "class") if role not in found]
    unused = (name for i, name in enumerate(table.header) if i not in found.values())
    one_sample = dialect.per_sample and not any(_SAMPLE_LIKE.search(key(it)) for it in unused)
    if not ("sample" in found or "sample" in named or one_sample):
        lacking.append("sample")
    if not lacking:
        return
    what = " or ".join(f"{role} (such as {TEXT_COLUMNS[role][0]})" for role in lacking)
    problem = f"has no column for the {what}; line {table.layout.lines[0].number} has"
    remedy = f"Name it with --columns {','.join(f'{role}=COLUMN' for role in lacking)}"
    if "class" in lacking and "position" in found:
        remedy = f"Annotate these variants first, with VEP, SnpEff or ANNOVAR; or n{remedy[1:]}"
    elif lacking == ["sample"]:
        remedy += f", or give --columns sample={FILE_NAME} if the file is one tumour"
    raise table.stream.error(f"{problem} {listed(table.header)}. {remedy}.")
