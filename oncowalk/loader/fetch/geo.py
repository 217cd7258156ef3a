"""GEO's curated data sets (GDS) and its series of arrays (GSE)."""

import re
from itertools import takewhile
from pathlib import Path

from oncowalk.errors import InputError
from oncowalk.loader.expression import read_expression
from oncowalk.loader.expression.geo import check_human
from oncowalk.loader.fetch.cache import Cache, Remote
from oncowalk.loader.fetch.recipes import Recipe, cohort_key, section
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table

_ID = re.compile(r"(GDS[1-9]\d{0,8})|(GSE[1-9]\d{0,8})(?:-(GPL[1-9]\d{0,8}))?", re.ASCII)
_FILES = "https://ftp.ncbi.nlm.nih.gov/geo"
_RECORD = "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?targ=self&acc={}&form=text&view={}"


def geo(typed: str, cohort: str | None, cache: Cache) -> Recipe:
    """Downloads as it goes, since a series' record says which files it has."""
    found = _ID.fullmatch(typed.strip().upper())
    if not found:
        raise InputError(
            f"{typed!r} is no GEO data set or series. Give an id such as GDS3716, GSE15852 or, "
            "for one platform of a series, GSE14520-GPL571."
        )
    id, dataset, series, platform = found.group(0, 1, 2, 3)
    if dataset:
        url = f"{_folder('datasets', dataset)}/soft/{dataset}.soft.gz"
        files = [Remote(f"geo/{dataset}.soft.gz", url, mark="!dataset_table_end")]
    else:
        files = _series_files(series, platform, cache)
    matrix = cache.get(files[0], files)
    _require_human_arrays(id, matrix)
    table = cache.get(files[1]) if series else None
    # Reading it now spares the user a study file that cannot be run.
    account = read_expression(matrix, platform=table).account
    tables = section(
        "geo",
        id=id,
        cohort=cohort_key(cohort or dataset or series),
        file=files[0].name,
        platform=f'platform = "{files[1].name}"  # maps probes to genes\n' if series else "",
        notes="".join(f"# {note}\n" for note in account.notes),
    )
    return Recipe(id, f"Expression from GEO's {id}", files, tables)


def _folder(kind: str, id: str) -> str:
    """GEO groups a thousand ids in a folder: GSE14520 in GSE14nnn, GDS360 in GDSnnn."""
    return f"{_FILES}/{kind}/{id[:3]}{id[3:-3]}nnn/{id}"


def _series_files(series: str, wanted: str | None, cache: Cache) -> list[Remote]:
    """The matrix and its platform's table."""
    key = "Series_platform_id"
    record = Remote(f"geo/{series}.txt", _RECORD.format(series, "brief"), mark=key)
    platforms = [id for id in _stated(cache.get(record), key) if re.fullmatch(r"GPL\d+", id)]
    chosen = [id for id in platforms if wanted in (None, id)]
    if len(chosen) != 1:
        cause = f"has no platform {wanted}" if wanted else "has a matrix for each platform"
        choices = ", ".join(f"{series}-{id}" for id in platforms)
        raise InputError(f"{series} {cause}; fetch one of {choices}.")
    (platform,) = chosen
    name = (f"{series}-{platform}" if len(platforms) > 1 else series) + "_series_matrix.txt.gz"
    url = f"{_folder('series', series)}/matrix/{name}"
    return [
        Remote(f"geo/{name}", url, mark="!series_matrix_table_end"),
        Remote(f"geo/{platform}.txt", _RECORD.format(platform, "full"), mark="!platform_table_end"),
    ]


def _require_human_arrays(id: str, matrix: Path) -> None:
    """Methylation and copy-number arrays come in the same format, and would load as expression."""
    types = set(_stated(matrix, "Sample_type", "dataset_sample_type"))
    if "SRA" in types:
        raise InputError(
            f"{id} was sequenced, and GEO's matrix of such a series holds no values. Download its "
            "supplementary table, and add that with `oncowalk load expression`."
        )
    if others := types - {"RNA"}:
        raise InputError(f"{id} has {min(others)} samples, not RNA. Choose expression data.")
    check_human(Table.open(Stream(matrix)))


def _stated(path: Path, *keys: str) -> list[str]:
    """The distinct values of these attributes in the lines above a file's table."""
    values: list[str] = []
    for line in takewhile(lambda line: b"_table_begin" not in line, Stream(path).lines()):
        key, *cells = re.split(r" = |\t", line.decode(errors="replace").strip())
        if key[1:] in keys:
            values += (cell.strip('"') for cell in cells)
    return list(dict.fromkeys(values))
