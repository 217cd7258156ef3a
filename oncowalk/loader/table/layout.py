"""How a table is laid out, judged from its first lines: separator, title, header."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import median_low

from oncowalk.loader.table.columns import are_numbers
from oncowalk.loader.table.streams import Stream

Row = list[str]

_HEAD_ROWS = 40
_MOST_HEAD_BYTES = 30 * 10**6
_MOST_LINES_ABOVE = 500_000
_PLATFORM_USES = (b"!Platform_sample_id", b"!Platform_series_id")
"""A GEO platform file lists its every use above its table."""
_COMMENT = re.compile(r'"?(#(?!N/A|NAME|REF|VALUE)|!|\^|```)')
_PUNCTUATION = re.compile(r"[\W_]+")
_OPEN_CELL = re.compile(rb'(^|[\t,;])"[^"]*$')
_HEADING = re.compile(
    r"(hugo|hgnc|official|approved|entrez|ensembl|ncbi|uniprot|string|biogrid|tumou?r|driver|seed"
    r"|cancer|source|target|tax|node|preferred|probe)?"
    r"((gene|symbol|node|protein|interaction|source|target|sample|patient|name|entrez|ensembl|hugo"
    r"|hgnc|seed|driver|regulator|bait|prey|weight|score|tissue|subtype)s?"
    r"((symbol|name|id|barcode|list|set)s?)?|id|idref|from|to|hybridizationref|fusionname)"
)
_SAMPLE_HEADING = re.compile("sample|patient|barcode|subject|donor|^case|^tumou?r")
_NUMBERED_HEADING = re.compile(r"(gene|symbol|node|protein|\w*interactor)(s|symbol|name|id)?[ab12]")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return _PUNCTUATION.sub("", name.casefold())


def is_heading(row: Row, others: Sequence[Row] = ()) -> bool:
    """Whether a row has a word that heads columns. GENE1 is none if other rows have GENE3."""
    for i, word in enumerate(map(key, row[:12])):
        if (
            _HEADING.fullmatch(word)
            and sum(o[i : i + 1] == [row[i]] and o != row for o in others) < 2
        ):
            return True
        if _NUMBERED_HEADING.fullmatch(word):
            cells = (key(cell) for other in others for cell in other[:3])
            return not any(cell.startswith(word[:-1]) for cell in cells)
    return False


def is_numbered_sample(line: str, header: Row, separator: str) -> bool:
    """Whether a line that starts with # is the row of a sample such as #1, and no comment."""
    if not (header and _SAMPLE_HEADING.search(key(header[0])) and re.match(r'"?#[^#]', line)):
        return False
    cells = split(line, separator)
    if len(cells) != len(header) or key(cells[0]) == key(header[0]):
        return False
    one_word = re.fullmatch(r"#( ?\d+|\S+)", cells[0])
    return bool(one_word) and (any(cells[1:]) or cells[0][1:].isdigit())


def split(line: str, separator: str) -> Row:
    """A line's cells, unquoted and trimmed."""
    line = " ".join(line.split()) if separator == " " else line.rstrip("\r\n")
    if line and '"' not in line and "\r" not in line:
        return list(map(str.strip, line.split(separator)))
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = line.split(separator)
    return list(map(str.strip, cells))


@dataclass(frozen=True)
class Line:
    number: int
    start: int
    raw: bytes

    @property
    def text(self) -> str:
        return self.raw.decode(errors="replace").rstrip("\r\n")


@dataclass(frozen=True)
class Layout:
    separator: str
    above: list[Line]
    """Comments and titles."""
    lines: list[Line]
    """The table's first lines, from its header if it has one."""
    rows: list[Row]


def find_layout(stream: Stream) -> Layout:
    comments, lines = _head(stream)
    if not lines and comments and _is_bare_header(comments[-1]):
        line = comments.pop()
        return Layout("\t", comments, [line], [split(line.text.removeprefix("#"), "\t")])
    if not lines:
        raise stream.error("is empty, or holds only comments. Check that it was written in full.")
    lines = _with_breaks_joined(lines)
    separator = _separator([line.text for line in lines])
    rows = [split(line.text, separator) for line in lines]
    if rows[0][-1:] == ["Otherinfo"]:  # ANNOVAR heads all its last columns with one name
        rows[0] += [f"Otherinfo{i + 2}" for i in range(max(map(len, rows)) - len(rows[0]))]
    first = _first_row(rows, separator)
    above = [line for line in comments if line.number < lines[first].number] + lines[:first]
    above.sort(key=lambda line: line.number)
    if first and not any(line.text.startswith("#1.") for line in above):  # GCT gives its size there
        stream.notes.append(f"The lines above line {lines[first].number} were taken for a title.")
    lines, rows = lines[first:], rows[first:]
    if above and above[-1].text.startswith(("#", '"#')) and not is_heading(rows[0], rows[1:]):
        commented = split(above[-1].text.replace("#", "", 1), separator)
        if len(commented) == len(rows[0]) and is_heading(commented):
            lines, rows = [above.pop(), *lines], [commented, *rows]
    below = (line for line in comments if line.number > lines[0].number)
    if numbered := [it for it in below if is_numbered_sample(it.text, rows[0], separator)]:
        lines = sorted(lines + numbered, key=lambda line: line.number)[:_HEAD_ROWS]
        rows = [rows[0], *(split(line.text, separator) for line in lines[1:])]
    return Layout(separator, above, lines, rows)


def _is_bare_header(comment: Line) -> bool:
    """VEP and fusion callers comment their header out, and write it alone if they find nothing."""
    return comment.text.startswith(("#FusionName\t", "#gene1\t", "#Uploaded_variation\t"))


def _head(stream: Stream) -> tuple[list[Line], list[Line]]:
    comments: list[Line] = []
    lines: list[Line] = []
    start = 0
    for number, raw in enumerate(stream.lines(), 1):
        start += len(raw)
        if number > _MOST_LINES_ABOVE:
            break
        if raw.isspace() or raw.startswith(_PLATFORM_USES):
            continue
        line = Line(number, start - len(raw), raw)
        text = line.text.strip()
        if "_table_begin" in text[:40]:
            lines.clear()
        if _COMMENT.match(text):
            comments.append(line)
        elif text.strip('\t,;" '):
            lines.append(line)
        if len(lines) >= _HEAD_ROWS or start > _MOST_HEAD_BYTES:
            break
    return comments, lines


def _with_breaks_joined(lines: list[Line]) -> list[Line]:
    """A quoted cell with a line break in it makes one row of several lines."""
    if not any(b'"' in line.raw for line in lines):
        return lines
    joined: list[Line] = []
    while lines:
        count = 1
        if lines[0].raw.count(b'"') % 2 and _OPEN_CELL.search(lines[0].raw):
            count = next((i + 1 for i in range(1, len(lines)) if b'"' in lines[i].raw), 1)
        joined.append(replace(lines[0], raw=b"".join(line.raw for line in lines[:count])))
        lines = lines[count:]
    return joined


def _separator(lines: Sequence[str]) -> str:
    """Tabs if most lines have one; else the mark that cuts most lines into equally many cells."""
    if 2 * sum("\t" in line for line in lines) > len(lines) or "\t" in lines[-1].strip():
        return "\t"
    best, agreeing = "\t", 0
    for mark in ";,| ":
        widths = [len(split(line, mark)) if mark in line else 1 for line in lines]
        cut = Counter(width for width in reversed(widths) if width > 1)
        if 2 * cut.total() > len(lines):
            width, count = cut.most_common(1)[0]
            count += 1 < widths[0] == width - 1  # R leaves out the first column's name
            if count > agreeing:
                best, agreeing = mark, count
    return best


def _first_row(rows: Sequence[Row], separator: str) -> int:
    """The first row that is not part of a title."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = median_low(filled[len(rows) // 2 :])
    if len(rows[0]) == 1 and [row[:-1] for row in rows[1:3]] == [["1"], ["2"]]:
        return 0  # one column under R's row numbers
    if len(rows) > 1 and _heads_one_column(rows):
        return 0
    ragged = len({len(row) for row in rows[len(rows) // 2 :]}) > 1  # as SIF and GMT are
    least = min(usual, 2) if ragged else max(min(usual, 2), usual / 2)
    enough = [i for i, n in enumerate(filled) if n >= least]
    headings = [
        i
        for i in enough[:10]
        if is_heading(rows[i], [*rows[:i], *rows[i + 1 :]])
        and not are_numbers(rows[i][1:12])
        and (separator != " " or filled[i] in (usual - 1, usual))
    ]
    fullest = max(headings, key=filled.__getitem__, default=None)
    if fullest is not None and (fullest == enough[0] or not _is_cell(rows, fullest)):
        return fullest
    if separator == " " and not ragged:  # a sentence has more words; a SIF line shares its second
        return next(i for i in enough if filled[i] <= usual or rows[i][1:2] == rows[-1][1:2])
    return enough[0]


def _heads_one_column(rows: Sequence[Row]) -> bool:
    """Whether the first row names one column beside an unnamed index, as pandas and R write it."""
    first, second, *others = rows
    unnamed = len(first) == len(second) == 2 and not first[0] and bool(second[0])
    return unnamed and not is_heading(second, others)


def _is_cell(rows: Sequence[Row], heading: int) -> bool:
    """Whether a row that looks like a heading is data, with rows of its own kind above it."""
    words = [i for i, cell in enumerate(rows[heading][:12]) if is_heading([cell])]
    most = sum(map(bool, rows[heading])) * 0.7
    above = [row for row in rows[:heading] if sum(map(bool, row)) > most]
    return bool(above) and len(rows[heading]) > 1 and words[0] > 0 and len(words) == 1
