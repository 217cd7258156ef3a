"""Which of a sample sheet's tumours were sequenced for a file that has no call in them."""

import re
from pathlib import PureWindowsPath

import numpy as np

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.samples import Sheet, looks_normal, spelling
from oncowalk.loader.table.columns import MISSING, listed

_ASSAY_COLUMNS = ("assay", "Experimental strategy", "Library strategy", "Data type")
_SEQUENCED_COLUMNS = ("sequenced", "WES", "WXS", "WGS", "exome")
_FILE_COLUMNS = ("file", "File name", "MAF")
_OTHER_ASSAY = re.compile(r"rna|express|transcript|methyl|array|proteom|copy.?number")
_DNA_SEQUENCING = re.compile(r"w[exg]s|exome|dna(?!.?methyl)|panel|mutation")
_NO = {"no", "n", "false", "f", "0", *map(str.lower, MISSING)}

_MANY_CALLS = 10
"""Where the median tumour has this many calls, few sequenced ones have none."""
_FEW_UNCALLED = 0.1


def uncalled_tumors(sheet: Sheet, calls: Calls) -> list[str]:
    """The sheet's tumours that belong in the file's denominator though it does not name them."""
    tally, called = calls.tally, {spelling(name) for name in calls.sample.values}
    sequenced, stated = _sequenced(sheet, {*calls.files} or {tally.stream.origin.name})
    found = {spelling(name): name for name in sequenced if _is_tumor(sheet, name)}
    uncalled = [name for key, name in found.items() if key not in called]
    if not uncalled:
        return []
    unlikely = not stated and np.median(np.bincount(calls.sample.code)) >= _MANY_CALLS
    some = listed(uncalled, 3)
    which = f"{len(uncalled):,} of the sheet's {len(found):,} tumours have no row ({some})"
    if unlikely and 2 * len(uncalled) > len(found):
        tally.notes.append(
            f"{which}: too many to have been sequenced for this file, so they do not count."
            " If they were, give the sheet a column 'sequenced' of yes and no."
        )
        return []
    if unlikely and len(uncalled) > _FEW_UNCALLED * len(found):
        tally.warnings.append(
            f"{which} and count as sequenced. If they were not, or are in another file, give the"
            " sheet a column 'sequenced' of yes and no, or a column 'file'."
        )
    else:
        tally.notes.append(f"{which} and count as sequenced.")
    return uncalled


def _is_tumor(sheet: Sheet, name: str) -> bool:
    normal = sheet.entries[spelling(name)].normal
    return not (looks_normal(name) if normal is None else normal)


def _sequenced(sheet: Sheet, files: set[str]) -> tuple[list[str], bool]:
    """The samples that no column rules out, and whether a column vouches for them."""
    table = sheet.table
    answers = [it for it in map(table.find, _SEQUENCED_COLUMNS) if it is not None]
    wanted = [sheet.column, table.find(*_ASSAY_COLUMNS), table.find(*_FILE_COLUMNS), *answers]
    sample, assay, file, *said = table.read(wanted).text
    kept = ~sample.among(MISSING) & ~assay.where(_is_other_assay)
    if said:
        kept &= np.any([it.where(lambda word: word.lower() not in _NO) for it in said], axis=0)
    own = file.where(lambda path: PureWindowsPath(path).name in files)
    if own.any():
        kept &= own
    return list(sample.cells[kept]), bool(said) or bool(own.any())


def _is_other_assay(word: str) -> bool:
    return bool(_OTHER_ASSAY.search(word.lower())) and not _DNA_SEQUENCING.search(word.lower())
