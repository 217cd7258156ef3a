"""What the machine offers: memory, cores, threads, a cache folder and atomic writes."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import platformdirs
import psutil

T = TypeVar("T")
R = TypeVar("R")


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


def in_parallel(work: Callable[[T], R], tasks: Iterable[T], most: int = 8) -> Iterator[R]:
    """Results in the tasks' order, from a thread for each core, up to ``most``."""
    with thread_pool(cores(most)) as pool:
        yield from pool.map(work, tasks)


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """A path of the same name in a scratch folder, which replaces ``path`` if all goes well."""
    target = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".oncowalk-", dir=target.parent) as folder:
        draft = Path(folder) / path.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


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
