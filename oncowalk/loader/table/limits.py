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
            raise self.error(origin)

    def error(self, place: Origin | str) -> InputError:
        return InputError(f"{place} is past the limit of {self.most:,} {self.what}. {self.remedy}")


_WRONG_FILE = "Check that it is the file you meant."

FILE_BYTES = Limit(20 * 10**9, "bytes after decompression", "Load only the part that you need.")
R_BYTES = Limit(4 * 10**9, "bytes of R data after decompression", "Save it as text.")
R_TABLE_BYTES = Limit(10**9, "bytes of R data other than a numeric matrix", "Save it as text.")
R_CELLS = Limit(5 * 10**7, "strings in R data", "Save it as text.")
R_STRINGS = Limit(10**7, "loose strings or row numbers in R data", "Save it as text.")
"""Those that rdata parses one by one: all but the long vectors in ASCII or UTF-8."""
WORKBOOK_BYTES = Limit(500 * 10**6, "bytes of workbook after decompression", "Save it as text.")
TEXT_BYTES = Limit(200 * 10**6, "bytes for an ontology or a list", _WRONG_FILE)
NAME_BYTES = Limit(2 * 10**9, "bytes of names", _WRONG_FILE)
BLANK_BYTES = Limit(100 * 10**6, "bytes of blank lines and comments", _WRONG_FILE)
LINE_BYTES = Limit(8 * 10**6, "bytes in a line", _WRONG_FILE)
KEY_BYTES = Limit(4000, "bytes in a name", "Check the file's separators and quotes.")
"""Names become keys of Neo4j's indexes, which hold about 8 KB."""
FILES = Limit(500_000, "files", "Check that it is the folder you meant.")
HEADER_BYTES = Limit(4 * 10**6, "bytes between two files of an archive", _WRONG_FILE)
GENES = Limit(2 * 10**6, "genes or probes", _WRONG_FILE)
PATHWAYS = Limit(500_000, "pathways", _WRONG_FILE)
SAMPLES = Limit(250_000, "samples", "Split it into cohorts.")
EDGES = Limit(30 * 10**6, "edges", "Keep only the human or the confident ones.")
ROWS = Limit(30 * 10**6, "rows", "Load only the part that you need.")
CALLS = Limit(100 * 10**6, "calls", "Split it into cohorts.")
CELLS = Limit(10**9, "values in a matrix", "Split it into cohorts.")
CLINICAL_COLUMNS = Limit(5000, "clinical columns", "Keep those that you need.")

EXPANSION_RATIO = 200


def clinical(columns: int) -> Limit:
    """The rows of a clinical table, which may have 50 million cells."""
    most = min(SAMPLES.most, 50 * 10**6 // max(columns, 1))
    return Limit(most, f"rows for {columns:,} clinical columns", "Keep the cohort's own rows.")


def expansion(origin: Origin) -> Limit:
    """For containers that store a repeated string once, or leave empty cells out."""
    return Limit(
        500 * 10**6 + EXPANSION_RATIO * origin.size,
        "bytes when expanded, for a file of its size",
        "Look for long repeated text or a stray far-off cell, or save it as text.",
    )


def archive(origin: Origin) -> Limit:
    """For all the files of a tar or zip archive together."""
    return Limit(
        min(expansion(origin).most, FILE_BYTES.most),
        "bytes when unpacked, for an archive of its size",
        "If it is the right file, unpack it yourself and load the folder.",
    )
