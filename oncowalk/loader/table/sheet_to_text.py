"""A script: a workbook on standard input → its largest sheet, tab-separated, on standard output.

The first line of output is a note for the account, or empty. It imports nothing of oncowalk, so
that it starts quickly.
"""

import csv
import datetime
import sys

from python_calamine import CalamineError, CalamineWorkbook


def _shown(cell: object) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell
    if isinstance(cell, datetime.date):
        return cell.isoformat()[:10]
    return " ".join(cell.splitlines()) if isinstance(cell, str) else cell


def main() -> None:
    try:
        book = CalamineWorkbook.from_filelike(sys.stdin.buffer)
        names = book.sheet_names
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except CalamineError as fault:
        sys.exit(str(fault))
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as text:
        note = f"Of {len(names)} sheets, the largest was read: {largest.name!r}."
        text.write(f"{note}\n" if len(names) > 1 else "\n")
        csv.writer(text, delimiter="\t").writerows(map(_shown, row) for row in largest.to_python())


if __name__ == "__main__":
    main()
