"""The most that one file may hold. Each limit is well above the largest real input."""

from dataclasses import dataclass

from oncowalk.errors import InputError
from oncowalk.loader.table.origin import Origin


@dataclass(frozen=True)
class Limit:
    most: int
    what: str
    remedy: str

    def check(self, count: int, origin: Origin) -> None:
        if count > self.most:
            raise InputError(
                f"{origin} is past the limit of {self.most:,} {self.what}. {self.remedy}"
            )


_WRONG_FILE = "Check that it is the file you meant."

FILE_BYTES = Limit(20 * 10**9, "bytes after decompression", "Load only the part that you need.")
R_BYTES = Limit(4 * 10**9, "bytes of R data after decompression", "Save it as text.")
WORKBOOK_BYTES = Limit(500 * 10**6, "bytes of workbook after decompression", "Save it as text.")
TEXT_BYTES = Limit(200 * 10**6, "bytes for an ontology or a list", _WRONG_FILE)
NAME_BYTES = Limit(2 * 10**9, "bytes of names", _WRONG_FILE)
BLANK_BYTES = Limit(100 * 10**6, "bytes of blank lines and comments", _WRONG_FILE)
LINE_BYTES = Limit(8 * 10**6, "bytes in a line", _WRONG_FILE)
GENES = Limit(2 * 10**6, "genes or probes", _WRONG_FILE)
SAMPLES = Limit(250_000, "samples", "Split it into cohorts.")
EDGES = Limit(30 * 10**6, "edges", "Keep only the human or the confident ones.")
ROWS = Limit(30 * 10**6, "rows", "Load only the part that you need.")
CALLS = Limit(100 * 10**6, "calls", "Split it into cohorts.")
CELLS = Limit(10**9, "values in a matrix", "Split it into cohorts.")
