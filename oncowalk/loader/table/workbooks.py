"""A workbook's largest sheet as tab-separated text.

calamine holds a sheet as a full rectangle, with a copy of each shared string in each cell, and
aborts when memory runs out. So it runs in a process of its own, which is ended at a limit.
"""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import psutil

from oncowalk.errors import InputError
from oncowalk.loader.table import limits
from oncowalk.loader.table.origin import Origin

_COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("sheet_to_text.py")))
_SECONDS_BETWEEN_CHECKS = 0.02
_OUT_OF_MEMORY = ("memory allocation of", "MemoryError", "Cell limit exceeded")


def workbook_text(origin: Origin, file: BinaryIO, notes: list[str]) -> bytes:
    limit = limits.expansion(origin)
    with TemporaryFile() as book, TemporaryFile() as text, TemporaryFile() as errors:
        shutil.copyfileobj(file, book)
        book.seek(0)
        with subprocess.Popen(_COMMAND, stdin=book, stdout=text, stderr=errors) as child:
            try:
                while child.poll() is None:
                    limit.check(_memory(child.pid), origin)
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(_SECONDS_BETWEEN_CHECKS)
            finally:
                child.kill()
        errors.seek(0)
        report = errors.read().decode(errors="replace").strip()
        if any(words in report for words in _OUT_OF_MEMORY):
            raise limit.error(origin)
        if child.returncode:
            fault = report.rpartition("\n")[2] or f"exit status {child.returncode}"
            raise InputError(f"{origin} is not a readable workbook ({fault}). Save it as CSV.")
        text.seek(0)
        if note := text.readline().decode().strip():
            notes.append(note)
        return text.read()


def _memory(pid: int) -> int:
    """With that of its children: on Windows, a virtual environment's Python is a launcher."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(one.memory_info().rss for one in (process, *process.children()))
    return 0
