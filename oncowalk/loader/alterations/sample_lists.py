"""Lists of sample or patient ids, to keep or to drop."""

import re

import numpy as np

from oncowalk.loader.samples import PATIENT_COLUMNS, SAMPLE_COLUMNS, spelling
from oncowalk.loader.table import limits
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column, listed
from oncowalk.loader.table.origin import Data
from oncowalk.loader.table.streams import Stream
from oncowalk.loader.table.tables import Table
from oncowalk.model import Flags, Names, Samples


def named_in(path: Data, samples: Samples, option: str, tally: Tally) -> Flags:
    """Which samples the list names, by their own id or their patient's."""
    ids = {spelling(id): id for id in _ids(Stream(path, option)) if id}
    own = [
        {spelling(id), spelling(patient)}
        for id, patient in zip(samples.id, samples.patient, strict=True)
    ]
    known = set[str]().union(*own)
    if absent := [id for key, id in ids.items() if key not in known]:
        told = tally.warnings if len(absent) == len(ids) else tally.notes
        told.append(
            f"{len(absent):,} of the {len(ids):,} ids in --{option} are not in this file:"
            f" {listed(absent, 3)}."
        )
    return np.array([any(key in ids for key in keys) for keys in own], dtype=bool)


def _ids(stream: Stream) -> Names:
    """A table's column of samples or patients; without one, each line's first cell."""
    table = Table.open(stream)
    column = table.find(*SAMPLE_COLUMNS, *PATIENT_COLUMNS, "id")
    if column is not None and table.layout.separator != " ":
        return table.read([column], limit=limits.SAMPLES).text[0].values
    rows: list[list[str]] = []
    for block in table.with_header_rows(0).body.raw_blocks():
        rows += (re.split("[\t,;]", line) for line in block.decode(errors="replace").splitlines())
        limits.SAMPLES.check(len(rows), stream.origin)
    cells = rows[0] if len(rows) == 1 else [row[0] for row in rows]
    return Column.of([cell.strip('" ') for cell in cells]).values
