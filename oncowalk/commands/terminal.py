"""Results go to stdout, as a table on a terminal and as TSV when piped; all else to stderr."""

import shlex
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from oncowalk.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from oncowalk.workspace import Workspace

_SECONDS_BETWEEN_LINES = 15
_SECONDS_BEFORE_FIRST_LINE = 1


class _Meter:
    """Shows progress: a live bar on a terminal, and in a log a line now and then."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._task = ""
        self._next_line = 0.0

    def __call__(self, task: str, done: int, total: int) -> None:
        fresh, self._task = task != self._task, task
        if sys.stderr.isatty():
            self._draw(fresh, done, total)
        elif fresh:
            self._next_line = time.monotonic() + _SECONDS_BEFORE_FIRST_LINE
        elif time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            print(printable(task) + (f": {done / total:.0%}" if total else ""), file=sys.stderr)

    def _draw(self, fresh: bool, done: int, total: int) -> None:
        from rich import progress
        from rich.console import Console

        if self._bar is None:
            self._bar = progress.Progress(
                progress.SpinnerColumn(),
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeElapsedColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bar.start()
        if fresh:
            for old in self._bar.task_ids:
                self._bar.remove_task(old)
            self._bar.add_task(printable(self._task), total=total or None)
        self._bar.update(self._bar.task_ids[0], completed=done, total=total or None)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
        self._bar, self._task = None, ""


_meter = _Meter()


@contextmanager
def workspace() -> Iterator["Workspace"]:
    from oncowalk.workspace import Workspace

    try:
        with Workspace(progress=_meter) as opened:
            yield opened
    except KeyboardInterrupt:
        say("Interrupted.")
        raise
    finally:
        _meter.clear()


def printable(text: str) -> str:
    """Text from a file cannot move the cursor or retitle the window."""
    text = text.encode(errors="backslashreplace").decode()  # for a path that is not UTF-8
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(message: object) -> None:
    _meter.clear()
    if text := printable(str(message)):
        print(text, file=sys.stderr)


def confirm(question: str, agreed: bool) -> None:
    """Return only if the user agrees, now or with --yes."""
    if agreed:
        return
    say(question)
    try:
        agreed = typer.confirm("Go ahead?", err=True)
    except typer.Abort:
        say("")
    if not agreed:
        raise InputError("Nothing was changed. To agree without being asked, add --yes.")


def command_line(*arguments: str | Path) -> str:
    """A command that starts this same program from this folder, be it on PATH or not."""
    started, found = Path(sys.argv[0]), shutil.which("oncowalk")
    if started.name == "__main__.py":
        program = [sys.executable, "-m", "oncowalk"]
    elif found and Path(found).resolve() == started.resolve():
        program = ["oncowalk"]
    else:
        program = [sys.argv[0]]
    return "  " + shlex.join([*program, *map(str, arguments)])


def require_output(path: Path | None) -> None:
    """Refuse, before any work is done, a file that a table could not be written to."""
    if path is not None:
        from oncowalk.workspace.output import require_writable

        require_writable(path)


def save(table: "pd.DataFrame", path: Path) -> None:
    from oncowalk.workspace.output import write_table

    write_table([table], path)
    say(f"Wrote {len(table):,} rows to {path}.")


def show(table: "pd.DataFrame", title: str | None = None, whole: Sequence[str] = ()) -> None:
    """``whole`` names the columns to keep on one line, for copying."""
    _meter.clear()
    if not sys.stdout.isatty():
        from oncowalk.workspace.output import write_text

        write_text([table], sys.stdout)
        return
    from pandas.api.types import is_bool_dtype, is_numeric_dtype
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    heading = Text(printable(title), "bold") if title else None
    grid = Table(
        title=heading,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for name, dtype in table.dtypes.items():
        numeric = is_numeric_dtype(dtype) and not is_bool_dtype(dtype)
        header = Text(printable(str(name)))
        unbroken = numeric or name in whole
        grid.add_column(
            header,
            justify="right" if numeric else "left",
            no_wrap=unbroken,
            overflow="ellipsis" if unbroken else "fold",
        )
    for row in table.astype(object).where(table.notna(), None).itertuples(index=False):
        grid.add_row(*(Text(_cell(value)) for value in row))
    Console().print(grid)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
    return "" if value is None else printable(str(value))
