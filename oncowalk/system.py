"""What the machine offers: memory, cores, threads, a cache folder and atomic writes."""

import os
import re
import shutil
import socket
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs
import psutil

T = TypeVar("T")
R = TypeVar("R")

_DRAFT = re.compile(r"\.oncowalk-(?P<machine>[0-9a-f]{8})-(?P<pid>\d{1,9})-[0-9a-f]{8}(\.path)?")
_ABANDONED_SECONDS = 24 * 3600


def cores(most: int) -> int:
    """The cores that this process may run on, up to ``most``."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, most)


@contextmanager
def thread_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that, after an error or Ctrl-C, drops the tasks that it has not begun."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def in_turn(work: Callable[[T], R], tasks: Iterable[T], threads: int) -> Iterator[R]:
    """Results in the tasks' order. Only a few tasks are taken ahead, so memory stays bounded."""
    pending: deque[Future[R]] = deque()
    with thread_pool(threads) as pool:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def in_parallel(work: Callable[[T], R], tasks: Iterable[T], most: int = 8) -> Iterator[R]:
    """Results in the tasks' order, from a thread for each core, up to ``most``."""
    with thread_pool(cores(most)) as pool:
        yield from pool.map(work, tasks)


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """A path of the same name in a scratch folder, which replaces ``path`` if all goes well.

    The scratch folder is named after this process and noted in the cache, so that
    ``clear_drafts`` can find it should the process be killed.
    """
    target = path.resolve()
    clear_drafts(target.parent)
    folder = target.parent / f".oncowalk-{_machine()}-{os.getpid()}-{os.urandom(4).hex()}"
    note = cache_folder() / f"{folder.name}.path"
    try:
        with suppress(OSError):  # The cache may be read-only.
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_bytes(os.fsencode(target.parent))
        folder.mkdir(mode=0o700)
        draft = folder / path.name
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            note.unlink()


def clear_drafts(folder: Path | None = None) -> None:
    """Remove what killed processes left of ``atomic_write``: in ``folder``, or else anywhere."""
    with suppress(OSError):
        for entry in (folder or cache_folder()).glob(".oncowalk-*"):
            with suppress(OSError, ValueError):
                if not (name := _DRAFT.fullmatch(entry.name)):
                    continue
                noted = entry.suffix == ".path"
                draft = Path(os.fsdecode(entry.read_bytes()), entry.stem) if noted else entry
                if _is_abandoned(draft if draft.exists() else entry, name["machine"], name["pid"]):
                    shutil.rmtree(draft, ignore_errors=True)
                    if noted:
                        entry.unlink()


def _is_abandoned(draft: Path, machine: str, pid: str) -> bool:
    """Another machine's processes cannot be seen, so its drafts are judged by their age."""
    if machine != _machine():
        written = max(part.stat().st_mtime for part in (draft, *draft.glob("*")))
        return time.time() - written > _ABANDONED_SECONDS
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


def _machine() -> str:
    return f"{zlib.crc32(f'{socket.gethostname()} {pid_namespace()}'.encode()):08x}"


def pid_namespace(pid: int | None = None) -> str | None:
    """On Linux, the space in which a process's id holds; each container has its own."""
    try:
        return str(Path(f"/proc/{pid or 'self'}/ns/pid").readlink())
    except OSError:
        return None


def cache_folder() -> Path:
    """For downloads and compiled code; all of a user's workspaces share it."""
    return Path(os.environ.get("ONCOWALK_CACHE") or platformdirs.user_cache_dir("oncowalk"))


def total_memory() -> int:
    return min([psutil.virtual_memory().total, *_control_group_limits()])


def free_memory() -> int:
    held = psutil.Process().memory_info().rss
    return min(psutil.virtual_memory().available, total_memory() - held)


def _control_group_limits() -> list[int]:
    """The limits that Docker, Kubernetes or Slurm set on this process's group and its parents."""
    membership = Path("/proc/self/cgroup")
    limits = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, group = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for folder in (Path(group), *Path(group).parents):
            file = Path("/sys/fs/cgroup", controllers, *folder.parts[1:], name)
            if file.exists() and (text := file.read_text().strip()).isdigit():
                limits.append(int(text))
    return limits
