"""Start, find and stop the Neo4j that belongs to one workspace."""

import json
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from oncowalk.errors import ResourceError, ServerError
from oncowalk.model import Address, Progress, no_progress
from oncowalk.server import processes
from oncowalk.server.java import Java, PortTakenError, failure, require_usable
from oncowalk.server.recovery import DATABASE, Recovery
from oncowalk.server.settings import Memory, managed_settings
from oncowalk.system import atomic_write

if TYPE_CHECKING:
    from filelock import BaseFileLock

_START_SECONDS = 900  # Recovery after a crash replays the transaction log.
_LEAST_FREE_DISK = 64 << 20


@dataclass(frozen=True)
class Running:
    """A server that has answered, as recorded in server.json."""

    pid: int
    bolt: int
    http: int


class ManagedServer:
    """The server kept in ``folder``; ``overrides`` replace lines of its neo4j.conf.

    An ``attached`` server ends when the process that started it does.
    """

    def __init__(
        self,
        folder: Path,
        progress: Progress = no_progress,
        overrides: Mapping[str, str] | None = None,
        attached: bool = False,
    ) -> None:
        self.folder = folder.resolve()
        self.progress = progress
        self.data = self.folder / "data"
        self.restored_data = self.folder / "data.restored"
        self.password_file = self.folder / "password"
        self.recovery = Recovery(self.folder)
        self._record = self.folder / "server.json"
        self._log = self.folder / "logs" / "console.log"
        self._overrides = dict(overrides or {})
        self._attached = attached
        self._child: subprocess.Popen[bytes] | None = None

    def running(self) -> Running | None:
        """The server, if it is up on this machine."""
        record = self._recorded()
        return record if record and processes.is_serving(record.pid, self.folder) else None

    def other_holder(self) -> str | None:
        """The host, if another machine, container or account is running this server."""
        return processes.other_holder(self.folder)

    def address(self) -> Address:
        """Where the server answers, after starting it if need be."""
        running = self.running() or self.start()
        password = self.password_file.read_text().strip()
        return Address(f"bolt://127.0.0.1:{running.bolt}", "neo4j", password, DATABASE)

    def start(
        self, bolt: int | None = None, http: int | None = None, accept_loss: bool = False
    ) -> Running:
        """Start on the ports given, else on the last ones or any that are free.

        A damaged transaction log prevents it, unless ``accept_loss``.
        """
        with self.exclusive():
            if running := self.running():
                if bolt not in (None, running.bolt) or http not in (None, running.http):
                    raise ServerError("Neo4j is up on other ports; run `oncowalk db stop` first.")
                return running
            self.stop()  # one that a killed command left starting, or whose folder was moved
            self.require_disk()
            self.adopt_restored_data()
            # A first start that was interrupted leaves part of a log, and nothing to lose.
            if self._record.exists() or self.recovery.record.exists():
                was_cut = self.recovery.prepare_start(accept_loss)
                if self.recovery.unchecked.exists() and not self._passes_check() and was_cut:
                    raise self.recovery.inconsistent()
            return self._launch(bolt, http)

    def stop(self) -> bool:
        """Stop the server; whether there was one."""
        if not self.folder.exists():
            return False
        with self.exclusive():
            if (record := self._recorded()) and record.pid:
                self._write_record(Running(0, record.bolt, record.http))
            found = processes.stop_servers(self.folder)
            if self._child is not None:
                self._child.communicate()
                self._child = None
            return found

    def trial(self) -> "ManagedServer":
        """The server on which a backup is opened before it replaces this one's data."""
        return ManagedServer(self.folder / "trial", self.progress, attached=True)

    def clear_trial(self) -> None:
        """Remove the trial server, unless another command is at work and may be using it."""
        if not (trial := self.trial()).folder.exists():
            return
        from filelock import Timeout

        with suppress(Timeout), self.exclusive(wait=False):
            trial.stop()
            shutil.rmtree(trial.folder, ignore_errors=True)

    def require_disk(self) -> None:
        if shutil.disk_usage(self.folder).free < _LEAST_FREE_DISK:
            raise ResourceError(
                f"The disk that holds {self.folder} is full.\n"
                "Free some space, then run `oncowalk db stop` and try again; nothing is lost."
            )

    @contextmanager
    def exclusive(self, wait: bool = True) -> Iterator[None]:
        """Keep other commands from starting or stopping the server; refuse one run elsewhere."""
        if not self.folder.exists():
            require_usable(self.folder, "ONCOWALK_HOME")
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock.acquire(blocking=wait):
            if self._lock.lock_counter == 1 and (host := self.other_holder()):
                raise ServerError(
                    f"The workspace's server, {self.folder}, is running on host {host}.\n"
                    "Another machine, container or account cannot use it; nothing was changed.\n"
                    "Work there, run `oncowalk db stop` there, or share a server through NEO4J_URI."
                )
            yield

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.folder / "lock")

    def prepared(self, bolt: int = 0, http: int = 0) -> Java:
        """Lay out the folder, with its settings, for Neo4j's programs to run in."""
        from oncowalk.server.jars import ensure_jars

        require_usable(self.folder, "ONCOWALK_HOME")
        memory = Memory.for_machine()
        java = Java(self.folder, ensure_jars(self.progress), memory.heap)
        shutil.rmtree(self.folder / "tmp", ignore_errors=True)  # Each start unpacks Browser there.
        for name in ("conf", "import", "web", "logs", "tmp"):
            (self.folder / name).mkdir(exist_ok=True)
        settings = managed_settings(bolt, http, memory) | self._overrides
        if self.recovery.unchecked.exists():
            settings["db.recovery.fail_on_missing_files"] = "false"
        lines = [f"{key}={value}\n" for key, value in settings.items()]
        (self.folder / "conf" / "neo4j.conf").write_text("".join(lines))
        return java

    def _set_password(self, java: Java) -> None:
        if not self.password_file.exists():
            if (self.data / "databases" / "system").exists():
                raise ServerError(
                    f"The server's password, {self.password_file}, is missing.\n"
                    "Put it back, or restore a backup into a new ONCOWALK_HOME."
                )
            _write_private(self.password_file, secrets.token_hex(16))
        if not (self.data / "dbms" / "auth.ini").exists():
            self.progress("Setting up Neo4j", 0, 0)
            # "@file" keeps the password out of the process list.
            java.admin("set its password", "dbms", "set-initial-password", "@password")

    def adopt_restored_data(self) -> None:
        """Put checked, restored data in place; safe to repeat after being killed at any point."""
        replaced = self.folder / "data.replaced"
        if self.restored_data.exists():
            if self.data.exists():
                shutil.rmtree(replaced, ignore_errors=True)
                self.data.rename(replaced)
            self.restored_data.rename(self.data)
        shutil.rmtree(replaced, ignore_errors=True)

    def _passes_check(self) -> bool:
        """Recover from a log that was cut, and check the store, which may hold lost changes."""
        self._launch(None, None)
        self.stop()
        self.progress("Checking the database", 0, 0)
        report = f"--report-path={self._log.parent}"
        try:
            self.prepared().admin("check the database", "database", "check", report, DATABASE)
        except ServerError:
            return False
        self.recovery.unchecked.unlink()
        return True

    def _launch(self, bolt: int | None, http: int | None) -> Running:
        try:
            return self._launch_once(bolt, http)
        except PortTakenError:  # perhaps between our choosing it and Neo4j's binding it
            return self._launch_once(bolt, http)

    def _launch_once(self, bolt: int | None, http: int | None) -> Running:
        last = self._recorded() or Running(0, 0, 0)
        with ExitStack() as held:
            bolt, http = _free_port(held, bolt, last.bolt), _free_port(held, http, last.http)
            java = self.prepared(bolt, http)
            self._set_password(java)
        self.progress("Starting Neo4j", 0, 0)
        processes.take_lease(self.folder)
        process = java.launch_server(self._log, self._attached)
        try:
            self._await_start(process)
        except BaseException:
            process.kill()
            process.communicate()
            self.stop()
            raise
        running = Running(process.pid, bolt, http)
        self._write_record(running)
        if self._attached:
            self._child = process
        else:
            process.returncode = 0  # It is meant to outlive this object, which would warn of that.
        return running

    def _await_start(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while " Started." not in (output := self._log.read_text(errors="replace")):
            if process.poll() is not None or "OutOfMemoryError" in output:
                self.require_disk()
                raise failure("start", self._log.read_text(errors="replace"), self.folder)
            if time.monotonic() > deadline:
                raise ServerError(f"Neo4j did not start in {_START_SECONDS} s; see {self._log}.")
            time.sleep(0.03)

    def _recorded(self) -> Running | None:
        try:
            return Running(**json.loads(self._record.read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def _write_record(self, running: Running) -> None:
        with suppress(OSError):  # On a full disk, `db stop` must still work.
            _write_private(self._record, json.dumps(asdict(running)))


def _free_port(held: ExitStack, required: int | None, preferred: int) -> int:
    """A loopback port, bound until ``held`` closes."""
    try:
        listener = socket.create_server(("127.0.0.1", required or preferred))
    except OSError as error:
        if required:
            raise PortTakenError(
                f"Port {required} is taken or not allowed; name another, or none to get a free one."
            ) from error
        listener = socket.create_server(("127.0.0.1", 0))
    return int(held.enter_context(listener).getsockname()[1])


def _write_private(path: Path, text: str) -> None:
    with atomic_write(path) as draft:
        draft.touch(0o600)
        draft.write_text(text)
