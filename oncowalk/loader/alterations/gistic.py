"""GISTIC's folder of results, and the calls of its table of peaks."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

import numpy as np

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.samples import identify_all, numbered
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column
from oncowalk.loader.table.layout import key, split
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import AlterationKind as Kind
from oncowalk.model import names

_WITH_CALLS = ("all_thresholded", "all_lesions")
"""The better first: it has every gene."""
_OUTPUT = re.compile(
    r"all_(thresholded|lesions|data_by_genes)|(amp|del)_(genes|qplot)|table_(amp|del)|scores\.gistic"
    r"|(broad|focal)_(data|values|significance|gistic|input|dat)|sample_(cutoffs|seg_counts)"
    r"|regions_track|raw_copy_number|freqarms|arraylist|gistic_?(inputs|version)|\.(mat|ps|fig)$"
    r"|(?<![a-z])(seg|segments?|segmentation\w*|markers?(file)?)(?![a-z])",
    re.IGNORECASE,
)
_KINDS = {"amp": Kind.AMPLIFICATION, "del": Kind.DELETION}


def beside_gistic_calls(paths: Collection[str]) -> set[str]:
    """In each folder of GISTIC's, its inputs and results other than the best file of calls.

    Parameters
    ----------
    paths
        Files, with "/" between folders.

    Examples
    --------
    >>> sorted(beside_gistic_calls(["g/all_lesions.txt", "g/amp_genes.txt", "g/a.maf", "b.seg"]))
    ['g/amp_genes.txt']
    """
    files = [PurePosixPath(path) for path in sorted(paths)]
    best = {it.parent: it for word in _WITH_CALLS[::-1] for it in files if word in it.name.lower()}
    return {str(it) for it in files if best.get(it.parent, it) != it and _OUTPUT.search(it.name)}


def lists_lesions(table: Table) -> bool:
    return table.has("Unique Name", "Wide Peak Limits", "Amplitude Threshold")


def require_tumors(table: Table) -> None:
    """Refuse GISTIC's summaries, which have peaks or scores but no tumours."""
    by_peak = table.has("peak_start", "genes_in_peak")
    by_gene = any(key(row[0]) == "widepeakboundaries" for row in table.layout.rows[:6] if row)
    if by_peak or by_gene or table.has("G-score", "frequency"):
        raise table.stream.error(
            "is GISTIC's summary of peaks, which does not say which tumours have them. Load"
            " GISTIC's folder, its all_thresholded.by_genes.txt, or the segments."
        )


def lesion_calls(table: Table) -> Calls:
    """A tumour at a peak's high threshold has a call in each gene of the wide peak."""
    stream, last = table.stream, table.need("Amplitude Threshold")
    tumors = [i for i in table.columns if i > last]
    rows = table.read([table.need("Unique Name"), table.need("Wide Peak Limits")], tumors)
    peaks = [
        (name[:3].lower(), place.partition("(")[0].strip(), levels)
        for name, place, levels in zip(*(it.cells for it in rows.text), rows.numbers, strict=True)
        if name[:3].lower() in _KINDS and "cnvalues" not in key(name)
    ]
    listings = {side: _peak_genes(stream, side) for side in {side for side, _, _ in peaks}}
    genes: list[str] = []
    calls, shallow, count = [np.empty((3, 0), dtype=np.int32)], 0, 0
    for side, place, levels in peaks:
        if (own := listings[side].get(place)) is None:
            raise stream.error(
                f"has a peak at {place} that its {side}_genes file lacks. Use one run's files."
            )
        high = np.flatnonzero(levels == 2)
        limits.CALLS.check(count := count + len(own) * len(high), stream.origin)
        cells = np.meshgrid(len(genes) + np.arange(len(own)), high, _KINDS[side])
        calls.append(np.reshape(cells, (3, -1)).astype(np.int32))
        genes += own
        shallow += len(own) * int(np.count_nonzero(levels == 1))
    at_gene, at_sample, kind = np.concatenate(calls, axis=1)
    gene = Column.of(genes).at(at_gene)
    ids = numbered(identify_all(names(table.header[i] for i in tumors), stream)).id
    tally = Tally.of(stream, "GISTIC's peaks", "calls", len(gene))
    tally.count(shallow, "shallow (1)")
    tally.drop_repeats((gene.code.astype(np.int64) << 32 | at_sample) * len(Kind) + kind)
    tally.notes.append(f"Only the genes of its {len(peaks):,} peaks can have calls.")
    sample = Column.of(ids).at(at_sample)
    return Calls("copy-number", gene, sample, kind.astype(np.int8), Column.blank(len(gene)), tally)


def _peak_genes(lesions: Stream, side: str) -> dict[str, list[str]]:
    """By each wide peak's limits. A name in brackets is only the nearest gene to an empty peak."""
    path = lesions.origin.path
    name = re.sub("(?i)all_lesions", f"{side}_genes", lesions.origin.name)
    if path is None or name == path.name or not path.with_name(name).is_file():
        raise lesions.error(
            f"names GISTIC's peaks but not their genes. Keep it in GISTIC's folder, beside"
            f" {side}_genes, or load all_thresholded.by_genes.txt."
        )
    stream = Stream(path.with_name(name))
    limits.TEXT_BYTES.check(stream.origin.size, stream.origin)
    rows = [split(line.decode(errors="replace"), "\t") for line in stream.lines()]
    at = next((n for n, row in enumerate(rows) if row and "widepeakbound" in key(row[0])), None)
    if at is None:
        raise stream.error("has no row 'wide peak boundaries'. Use the file as GISTIC wrote it.")
    return {
        place: [row[i] for row in rows[at + 1 :] if row[i:] and row[i][:1] not in ("", "[")]
        for i, place in enumerate(rows[at])
    }
