"""Before a start: cut a torn last entry from the transaction log, and refuse any other damage."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from oncowalk.errors import ServerError
from oncowalk.server.transaction_log import LogReport, inspect_log, last_transaction, newest_file
from oncowalk.system import atomic_write

DATABASE = "neo4j"
_MOST_NAMED = 6


@dataclass(frozen=True)
class Confirmed:
    """How far the log went when a command last succeeded; a shorter log has lost something."""

    transaction: int = 0
    contents: list[tuple[str, str, int]] = field(default_factory=list)
    """Each load and ranking: its name, its time, and the transaction by which it was stored."""


class Recovery:
    """The transaction logs in one server folder."""

    def __init__(self, folder: Path) -> None:
        self._data = folder / "data"
        self._kept = folder / "damaged"
        self.record = self._data / "confirmed.json"
        self.unchecked = self._data / "unchecked"
        """Exists from when a loss is accepted until the store is found consistent."""

    def confirm(self, contents: Iterable[tuple[str, str]]) -> None:
        """Record that everything now in the log, which holds ``contents``, has been confirmed."""
        with suppress(OSError):  # The change is stored, so its command must not fail.
            last = last_transaction(self._log_folder(DATABASE))
            known = {(name, time): since for name, time, since in self._confirmed().contents}
            rows = [(name, time, known.get((name, time), last)) for name, time in contents]
            with atomic_write(self.record) as draft:
                draft.write_text(json.dumps(asdict(Confirmed(last, rows))))

    def is_needed(self) -> bool:
        """Whether the stopped database has transactions to replay."""
        return inspect_log(self._log_folder(DATABASE)).needs_recovery

    def prepare_start(self, accept_loss: bool) -> bool:
        """Leave logs that Neo4j can replay to their end, or raise; whether damage was cut."""
        reports = self._reports()
        damaged = {name: report for name, report in reports.items() if report.damaged}
        if damaged and not accept_loss:
            raise ServerError(
                f"{self._describe(*next(iter(damaged.items())), _MOST_NAMED)}\n"
                "Put the file back from a copy, or run `oncowalk db restore FILE` with a backup.\n"
                "To go on with what is left, run `oncowalk db start --accept-loss`; "
                f"it keeps the damaged files in {self._kept}."
            )
        if self.unchecked.exists() and not accept_loss:
            raise self.inconsistent()
        if damaged:
            self.keep_damaged()
            self.unchecked.touch()
        if DATABASE in damaged:
            self.record.unlink(missing_ok=True)
        for report in reports.values():
            _reduce_to_sound(report)
        return bool(damaged)

    def keep_damaged(self) -> None:
        """Copy every damaged log, with an account of the loss, to a new folder."""
        for name, report in self._reports().items():
            if report.damaged:
                self._kept.mkdir(exist_ok=True)
                copy = Path(mkdtemp(prefix=f"{datetime.now():%Y-%m-%d}-{name}-", dir=self._kept))
                try:
                    if self._log_folder(name).exists():
                        shutil.copytree(self._log_folder(name), copy, dirs_exist_ok=True)
                    account = self._describe(name, report, None) + "\n"
                    (copy / "lost.txt").write_text(account, "utf-8", "backslashreplace")
                except BaseException:
                    shutil.rmtree(copy, ignore_errors=True)
                    raise

    def inconsistent(self) -> ServerError:
        return ServerError(
            "Since its damaged transaction log was cut, the database has not passed Neo4j's "
            "consistency check.\n"
            "Run `oncowalk db restore FILE` with a backup, or load again in a new ONCOWALK_HOME.\n"
            "To open it as it is and copy your own work out, run `oncowalk db start --accept-loss`."
        )

    def _log_folder(self, database: str) -> Path:
        return self._data / "transactions" / database

    def _confirmed(self) -> Confirmed:
        try:
            return Confirmed(**json.loads(self.record.read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return Confirmed()

    def _reports(self) -> dict[str, LogReport]:
        confirmed = self._confirmed().transaction
        reports = {
            name: inspect_log(self._log_folder(name))
            for name in (DATABASE, "system")
            if (self._data / "databases" / name).exists() or (name == DATABASE and confirmed)
        }
        if (report := reports.get(DATABASE)) and confirmed > report.newest:
            report.newest = confirmed
            report.blame(newest_file(self._log_folder(DATABASE)))
        return reports

    def _describe(self, database: str, report: LogReport, most: int | None) -> str:
        assert report.damaged
        state = "damaged or cut short" if report.damaged.exists() else "missing"
        fault = f"A file of Neo4j's transaction log is {state}: {report.damaged}"
        if database != DATABASE:
            return f"{fault}\nIt records Neo4j's accounts; no load or ranking is lost."
        if report.sound is None:
            return f"{fault}\nAny change since Neo4j last stopped cleanly may be lost."
        moment = f"{datetime.fromtimestamp(report.sound.milliseconds / 1000):%Y-%m-%d %H:%M:%S}"
        if (count := report.newest - report.sound.id) == 0:
            return f"{fault}\nNo change is known to be lost; the last one is of {moment}."
        names = [name for name, _, since in self._confirmed().contents if since > report.sound.id]
        if most and len(names) > most:
            names[most:] = [f"{len(names) - most} more"]
        lost = f"What was done after {moment} ({count:,} transaction{'s' * (count > 1)}) is lost"
        return f"{fault}\n{lost}" + (f", including: {'; '.join(names)}." if names else ".")


def _reduce_to_sound(report: LogReport) -> None:
    for file, content in report.rewrites.items():
        with atomic_write(file) as draft:
            draft.write_bytes(content)
    for file, size in reversed(report.cuts.items()):
        if size:
            os.truncate(file, size)
        else:
            file.unlink()
