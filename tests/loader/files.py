"""Small input files, and the readers' values in a form that is easy to compare."""

import csv
import gzip

from oncowalk.loader.identity import Resolver


def write(folder, text, name="input.txt"):
    """A file of this text; in a ``str``, two spaces stand for a tab."""
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.replace("  ", "\t").encode())
    return path


def plain_rows(path, separator="\t", comments=("!", "^", "#")):
    """A real file's rows by the standard library alone, to check the readers against."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", errors="replace") as file:
        lines = (line for line in file if line.strip() and not line.startswith(comments))
        return list(csv.reader(lines, delimiter=separator))


def records(path, comments=()):
    header, *rows = plain_rows(path, comments=comments)
    return [dict(zip(header, row, strict=False)) for row in rows]


def resolved(loaded, catalog=None):
    value, ids = loaded.value, getattr(loaded.value, "gene_ids", None)
    return value.renamed(Resolver(catalog).resolve(value.genes, ids).symbols)


def edges(value):
    return set(zip(value.genes[value.source], value.genes[value.target], strict=True))


def calls(value):
    return set(zip(value.genes[value.gene], value.samples.id[value.sample], strict=True))


def variant_table(folder, rows=None, above="", **columns):
    """A MAF with these columns; each row is a missense call in its own gene of S1 by default."""
    rows = rows or next(len(it) for it in columns.values() if isinstance(it, list))
    table = {
        "Hugo_Symbol": columns.pop("gene", [f"G{row}X" for row in range(rows)]),
        "Tumor_Sample_Barcode": columns.pop("sample", "S1"),
        "Variant_Classification": columns.pop("effect", "Missense_Mutation"),
        **columns,
    }
    cells = [[name, *([it] * rows if isinstance(it, str) else it)] for name, it in table.items()]
    lines = ("\t".join(map(str, row)) + "\n" for row in zip(*cells, strict=True))
    return write(folder, (above + "".join(lines)).encode(), "calls.maf")
