"""Expression matrices, with their samples told apart into tumours and normals."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from oncowalk.errors import InputError
from oncowalk.loader.expression import geo, mistakes
from oncowalk.loader.expression.scales import SCALES, detect_scale, to_log
from oncowalk.loader.expression.tissues import normals_by_name
from oncowalk.loader.samples import identify_all, is_barcode, numbered, with_sheet
from oncowalk.loader.table.accounting import Tally, choice
from oncowalk.loader.table.columns import NO_GENE, Column, listed
from oncowalk.loader.table.matrices import Matrix, Values
from oncowalk.loader.table.origin import Data, origin_of
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Expression, Flags, Loaded, Names, Samples, names

FORMATS = {
    "matrix": "matrix",
    "matrix-by-sample": "matrix with a row for each sample",
    "gct": "GCT",
    "soft": "GEO data set",
    "series-matrix": "GEO series matrix",
}

_PROBE = re.compile(r".+_[as]t$|ILMN_\d+$|A_\d\d_P\d+$")
_TRANSCRIPT = re.compile(r"ENST\d{11}")
_ALIGNMENT = re.compile(r"(?:.*[/\\])?(.+?)[._]?(?:Aligned.*|sorted)?\.[bs]am")
_SUMMARY_ROWS = (
    "__no_feature",
    "__ambiguous",
    "__too_low_aQual",
    "__not_aligned",
    "__alignment_not_unique",
    "N_unmapped",
    "N_multimapping",
    "N_noFeature",
    "N_ambiguous",
)


@dataclass(frozen=True)
class _File:
    genes: Names
    samples: Samples
    values: Values
    tally: Tally


def read_expression(
    path: Data,
    *,
    normal: Data | None = None,
    samples: Data | None = None,
    platform: Data | None = None,
    scale: str | None = None,
    format: str | None = None,
) -> Loaded[Expression]:
    """A genes × samples matrix. With tumours and normals, coexpression follows.

    Parameters
    ----------
    path : Data
        The matrix. Barcodes, GEO's descriptions or the column names may mark its normals.
    normal : Data, optional
        A second matrix, of normals.
    samples : Data, optional
        A sample sheet with the columns sample, tissue and perhaps patient.
    platform : Data, optional
        GEO's probe table, or any table of probe ids and genes.
    scale : str, optional
        Override the scale that is detected: log, linear, counts or log-counts.
    format : str, optional
        Override the format that is detected: matrix, matrix-by-sample, gct, soft or series-matrix.

    Returns
    -------
    Loaded[Expression]
        Log values as they are, linear ones as log2(x + 1), and counts as log2(CPM + 1).

    Examples
    --------
    >>> import pandas as pd
    >>> matrix = pd.DataFrame({"tumor_1": [7, 63], "normal_1": [3, 1]}, index=["TP53", "MYC"])
    >>> expression = read_expression(matrix, scale="linear").value
    >>> expression.values.tolist(), expression.samples.normal.tolist()
    ([[3.0, 2.0], [6.0, 1.0]], [False, True])
    """
    if normal is not None and samples is not None:
        raise InputError("--normal and --samples both say which samples are normal. Give one.")
    scale, format = choice("scale", scale, SCALES), choice("format", format, FORMATS)
    file = _read(Stream(path), platform, format)
    if normal is not None:
        normals = _read(Stream(normal, "normal"), platform, format)
        for one in (file, normals) if scale is None else ():
            mistakes.check_values(one.tally.stream, one.samples.id, one.values)
        file = _with_normals(file, normals, scale)
    tally, who, values = file.tally, file.samples, file.values
    if samples is not None:
        sheet = origin_of(samples, "samples")
        who, on_sheet = with_sheet(who, sheet)
        if not on_sheet.all():
            missing = listed(who.id[~on_sheet], 3)
            tally.warnings.append(f"Samples that {sheet.name} lacks were left out: {missing}.")
            who, values = who.take(on_sheet), np.ascontiguousarray(values[:, on_sheet])
    if scale is None and normal is None:
        mistakes.check_values(tally.stream, who.id, values)
    tally.drop(Column.of(file.genes).among(_SUMMARY_ROWS), "of unassigned reads")
    tally.drop(_empty_rows(values), "with no values")
    values = _kept_rows(values, tally.kept)
    tally.notes.append(to_log(values, scale or detect_scale(values)))
    tally.notes.append(_tissue_note(who))
    return Loaded(Expression(file.genes[tally.kept], numbered(who), values), tally.account())


def _read(stream: Stream, platform: Data | None, format: str | None) -> _File:
    table, matrix = None, Matrix.of_r_data(stream)
    if matrix is None:
        table = Table.open(stream)
        format = format or geo.recognize_geo(table) or _recognize_gct(table)
        if format is None:
            mistakes.check_table(table)
        matrix = _matrix(table, format, platform)
    rows, values = matrix.dense()
    columns, guessed = matrix.columns, format is None
    if format == "matrix-by-sample" or (format is None and matrix.rows_are_samples(rows)):
        format, rows, columns, values = "matrix-by-sample", columns, rows, values.T.copy()
        if guessed:
            mistakes.check_by_sample(stream, columns, rows)
    if guessed and platform is None:
        mistakes.check_names(matrix, rows, columns)
    samples = identify_all(names(map(_sample_of_alignment, columns)), stream)
    tally = Tally.of(stream, FORMATS[format or "matrix"], "rows", len(rows))
    if table is not None and format in ("soft", "series-matrix"):
        samples = geo.described(samples, table)
    elif not samples.normal.any() and (normal := normals_by_name(list(columns))) is not None:
        samples = Samples(samples.id, samples.patient, normal)
    if guessed and matrix.passed_over:
        tally.notes.append(f"Columns not used: {listed(matrix.passed_over)}.")
    if platform is not None:
        rows = geo.genes_of_probes(rows, platform)
    elif format == "soft":
        rows = names(map(geo.one_gene, rows))
    elif 2 * sum(bool(_PROBE.match(name)) for name in rows[:1000]) > len(rows[:1000]):
        tally.warnings.append(
            f"The rows are probes such as {rows[0]!r}, which match no gene."
            " Give the array's table with --platform."
        )
    elif len(rows) and all(map(_TRANSCRIPT.match, rows[:1000])):
        tally.warnings.append(
            f"The rows are transcripts such as {rows[0]!r}, which match no gene."
            " Sum them to genes first, as tximport does."
        )
    stream.check_keys("gene", rows)
    by_probe = platform is not None or format == "soft"
    reason = "of probes without one gene" if by_probe else "without a gene"
    tally.drop(Column.of(rows).among(NO_GENE), reason)
    return _File(rows, samples, values, tally)


def _sample_of_alignment(name: str) -> str:
    """featureCounts heads each column with a file's path, which may hide a barcode."""
    found = _ALIGNMENT.fullmatch(name) if name.endswith("am") else None
    return found[1] if found and is_barcode(found[1]) else name


def _recognize_gct(table: Table) -> str | None:
    return (
        "gct" if any(re.match(r'"?#1\.[23]\b', line.text) for line in table.layout.above) else None
    )


def _matrix(table: Table, format: str | None, platform: Data | None) -> Matrix:
    if format in ("soft", "series-matrix"):
        geo.check_human(table)
        geo.check_not_dna(table)
        if not table.rows:
            raise table.stream.error("has no values. Load the series' supplementary matrix.")
    if format == "series-matrix" and platform is None and _is_probe(table.rows[0][0]):
        raise table.stream.error(
            f"names probes, not genes. Give {geo.platform_name(table)}'s table with --platform."
        )
    if format == "soft" and platform is None:
        return Matrix.of_table(table, table.need("IDENTIFIER"))
    size = table.layout.above[-1].text.split() if format == "gct" and table.layout.above else []
    if len(size) == 4 and size[3].isdecimal():  # GCT 1.3 describes samples below the header
        table = table.with_header_rows(min(1 + int(size[3]), len(table.layout.rows)))
    ids_first = platform is not None or format == "gct"
    return Matrix.of_table(table, table.columns[0] if ids_first else None)


def _is_probe(name: str) -> bool:
    """In a series matrix, a bare number is a probe too."""
    return name[:1].isdigit() or bool(_PROBE.match(name))


def _with_normals(tumors: _File, normals: _File, scale: str | None) -> _File:
    """Both files side by side, on the rows that they share."""
    tally, other = tumors.tally, normals.tally.stream
    scales = {detect_scale(file.values) for file in (tumors, normals)}
    if scale is None and len(scales) > 1 and scales != {"linear", "counts"}:
        raise other.error(f"and {tally.stream.origin} are on different scales. Put both on one.")
    place = {key: row for row, key in enumerate(_occurrences(normals.genes))}
    row = np.array([place.get(key, -1) for key in _occurrences(tumors.genes)], dtype=np.intp)
    if 2 * np.count_nonzero(row >= 0) < min(len(row), len(place)) or not place:
        raise other.error(
            f"shares few genes with {tally.stream.origin}: it has {listed(normals.genes, 3)}."
            " Name genes the same way in both."
        )
    tally.drop(row < 0, "that the normals lack")
    first, second = tumors.samples, normals.samples
    samples = Samples(
        np.concatenate([first.id, second.id]),
        np.concatenate([first.patient, second.patient]),
        np.concatenate([first.normal, np.ones(len(second), dtype=bool)]),
    )
    return _File(tumors.genes, samples, np.hstack([tumors.values, normals.values[row]]), tally)


def _occurrences(genes: Names) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    keys = []
    for gene in map(str.upper, genes):
        seen[gene] += 1
        keys.append((gene, seen[gene]))
    return keys


def _empty_rows(values: Values) -> Flags:
    """Which rows have no value, once infinities (the log of zero) are marked as missing."""
    empty = np.zeros(len(values), dtype=bool)
    for start in range(0, len(values), 1024):
        rows = values[start : start + 1024]
        if (unusable := ~np.isfinite(rows)).any():
            rows[unusable] = np.nan
            empty[start : start + 1024] = unusable.all(axis=1)
    return empty


def _kept_rows(values: Values, kept: Flags) -> Values:
    """``values[kept]``, moved up in place to spare a copy of the matrix."""
    rows = np.flatnonzero(kept)
    if len(rows) < len(values):
        for start in range(0, len(rows), 1024):
            part = rows[start : start + 1024]
            values[start : start + len(part)] = values[part]
    return values[: len(rows)]


def _tissue_note(samples: Samples) -> str:
    normals = np.count_nonzero(samples.normal)
    if normals:
        return f"{len(samples) - normals:,} tumours and {normals:,} normals."
    return (
        f"Nothing marks a normal, so all {len(samples):,} samples count as tumours;"
        " --normal or --samples names normals."
    )
