"""GEO's curated data sets (GDS) and its series of arrays (GSE)."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, islice, takewhile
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
_TABLE_END = "!platform_table_end"


def geo(typed: str, cohort: str | None, cache: Cache) -> Recipe:
    """Downloads as it goes, since a series' matrix says which platform it has."""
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
        files = [_series_matrix(series, platform, cache)]
    matrix = cache.get(files[0])
    _require_human_arrays(id, matrix)
    if series:
        files.append(_platform_table(series, matrix, platform, cache))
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


def _series_matrix(series: str, platform: str | None, cache: Cache) -> Remote:
    """Its name has the platform's only in a series of several."""
    folder, suffix = f"{_folder('series', series)}/matrix/", "_series_matrix.txt.gz"
    stems = [f"{series}-{platform}", series] if platform else [series]
    mark = "!series_matrix_table_end"
    files = [Remote(f"geo/{stem}{suffix}", folder + stem + suffix, mark=mark) for stem in stems]
    if found := cache.first_published(files):
        return found
    if not (ids := re.findall(rf"({series}-GPL\d+){re.escape(suffix)}", cache.page(folder))):
        raise InputError(f"GEO has no matrix of {series} in {folder}. Check the id.")
    cause = f"has no platform {platform}" if platform else "has a matrix for each platform"
    raise InputError(f"{series} {cause}; fetch one of {', '.join(dict.fromkeys(ids))}.")


def _platform_table(series: str, matrix: Path, wanted: str | None, cache: Cache) -> Remote:
    """NCBI's annotation, which only some platforms have; else the table in the series' family."""
    platform = next(iter(_stated(matrix, "Sample_platform_id")), "")
    if not re.fullmatch(r"GPL\d+", platform):
        raise InputError(f"The matrix of {series} names no platform. Load it with --platform FILE.")
    if wanted not in (None, platform):
        raise InputError(f"{series} has no platform {wanted}; fetch {series}.")
    urls = (
        f"{_folder('platforms', platform)}/annot/{platform}.annot.gz",
        f"{_folder('series', series)}/soft/{series}_family.soft.gz",
    )
    annotation, family = (Remote(f"geo/{url.split('/')[-1]}", url, mark=_TABLE_END) for url in urls)
    if cache.first_published([annotation, family]) == annotation:
        return annotation
    table = Remote(f"geo/{platform}.txt", family.url, mark=_TABLE_END)
    return cache.part(family, table, partial(_platform_lines, platform))


def _platform_lines(platform: str, family: Path) -> Iterator[bytes]:
    heading = f"^PLATFORM = {platform}".encode()
    lines = dropwhile(lambda line: line.strip() != heading, Stream(family).lines())
    yield from islice(lines, 1)
    yield from takewhile(lambda line: not line.startswith(b"^"), lines)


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
