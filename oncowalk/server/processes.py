"""Who serves a folder: a process that this command can see and end, or another machine.

A server holds a lease, the file ``host``, which names its machine. launcher/Launcher.java keeps
touching that file, and shuts the server down when it is deleted.
"""

import errno
import os
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from oncowalk.server.java import HOME_OPTION, LAUNCHER_CLASS, LEASE, SERVER_CLASS
from oncowalk.system import pid_namespace

_STOP_SECONDS = 120
_HEARTBEAT_SECONDS = 3  # Some file systems keep times to two seconds.


def is_serving(pid: int, folder: Path) -> bool:
    """Whether that process is the folder's server, and the folder is still where it started."""
    try:
        process = psutil.Process(pid)
        return _works_in(process, folder) and not _was_moved(process, folder)
    except (psutil.Error, ValueError):
        return False


def local_servers(folder: Path) -> list[psutil.Process]:
    return [process for process in psutil.process_iter() if _works_in(process, folder)]


def take_lease(folder: Path) -> None:
    (folder / LEASE).write_text(socket.gethostname(), encoding="utf-8")


def stop_servers(folder: Path) -> bool:
    """End the folder's servers on this machine, cleanly if they can be; whether there was one."""
    found = local_servers(folder)
    (folder / LEASE).unlink(missing_ok=True)
    for process in found:
        with suppress(psutil.NoSuchProcess):  # psutil raises this if the id has been reused.
            if _was_moved(process, folder):
                process.kill()  # A shutdown would write to the old path; the log has everything.
            elif LAUNCHER_CLASS not in process.cmdline():
                process.terminate()  # oncowalk 0.1.0 started it, with no lease.
            if not _ends(process):
                process.kill()
                _ends(process)
    return bool(found)


def other_holder(folder: Path) -> str | None:
    """The host of a live server that is out of this command's reach, if there is one.

    Neo4j's lock on its store shows such a server, and ends with it. Some shared file systems keep
    locks to one machine; there the lease's heartbeat shows it.
    """
    host, heartbeat = _read_lease(folder)
    elsewhere = host not in (None, socket.gethostname())
    if not (elsewhere or _store_is_locked(folder)) or local_servers(folder):
        return None
    deadline = time.monotonic() + _HEARTBEAT_SECONDS
    while True:
        locked = _store_is_locked(folder)
        if (locked and elsewhere) or _read_lease(folder)[1] not in (heartbeat, None):
            return host or "unknown"
        # A server that was just killed here holds its lock for a moment longer.
        if time.monotonic() > deadline or not (locked or elsewhere):
            return (host or "unknown") if locked else None
        time.sleep(0.05)


def _works_in(process: psutil.Process, folder: Path) -> bool:
    try:
        return (
            SERVER_CLASS in process.cmdline()
            and folder.samefile(process.cwd())
            and pid_namespace(process.pid) == pid_namespace()
        )
    except (psutil.Error, OSError):
        return False


def _was_moved(process: psutil.Process, folder: Path) -> bool:
    given = (argument for argument in process.cmdline() if argument.startswith(HOME_OPTION))
    homes = [Path(argument.removeprefix(HOME_OPTION)) for argument in given]
    return not any(home.exists() and home.samefile(folder) for home in homes)


def _ends(process: psutil.Process) -> bool:
    deadline = time.monotonic() + _STOP_SECONDS
    while time.monotonic() < deadline:
        # A zombie has released its files and ports once its last thread has gone.
        if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
            return True
        if not process.is_running():
            return True
        time.sleep(0.02)
    return False


def _read_lease(folder: Path) -> tuple[str | None, int | None]:
    try:
        # Opening the file makes NFS ask the file server for its time.
        with (folder / LEASE).open(encoding="utf-8", errors="replace") as lease:
            return lease.read().strip() or None, os.fstat(lease.fileno()).st_mtime_ns
    except FileNotFoundError:
        return None, None


def _store_is_locked(folder: Path) -> bool:
    try:
        with (folder / "data" / "databases" / "store_lock").open("rb") as file:
            try:
                if sys.platform == "win32":
                    import msvcrt

                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
                else:
                    os.lockf(file.fileno(), os.F_TEST, 0)
            except OSError as error:
                return error.errno in (errno.EACCES, errno.EAGAIN)
    except FileNotFoundError:
        pass
    return False
