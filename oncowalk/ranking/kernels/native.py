"""Run a numba kernel without importing numba, once it has been compiled on this machine.

Importing numba and loading its cache takes longer than most rankings. A ``cfunc`` that works on
plain pointers needs nothing of numba's when it runs, so its machine code is kept in the user's
cache folder and later linked by llvmlite alone.
"""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ctypes import CFUNCTYPE, c_ssize_t
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import llvmlite
import llvmlite.binding as llvm
import numpy as np
from numpy.typing import NDArray

from oncowalk.system import cache_folder

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 8
"""Each has its own working memory, and more would only queue for the same caches."""
_SYMBOL = "oncowalk_kernel"
_DIGEST_BYTES = hashlib.sha256().digest_size
_loading = threading.Lock()


def kernel(module: str) -> Callable[..., int]:
    """The ``cfunc`` named ``entry`` in a module of this package, callable without the GIL.

    It takes whole numbers and contiguous arrays of the types in its signature, which nothing
    checks, and returns a whole number.
    """
    with _loading:
        address, _ = _linked(module)

    def call(*arguments: int | NDArray[Any]) -> int:
        words = [each.ctypes.data if isinstance(each, np.ndarray) else each for each in arguments]
        return CFUNCTYPE(c_ssize_t, *[c_ssize_t] * len(words))(address)(*words)

    return call


def in_parallel(work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
    """Results in the tasks' order, from a thread a core; an interrupt drops the tasks not begun."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(min(cores or 1, MAX_THREADS))
    try:
        yield from pool.map(work, tasks)
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _linked(module: str) -> tuple[int, object]:
    """The kernel's address, and the object whose lifetime keeps its code in memory."""
    path = _cache_file(module)
    code = _read(path)
    if code is None:
        entry = import_module(f"{__package__}.{module}").entry
        code = _standalone(entry)
        if code is None:
            return entry.address, entry
        _write(path, code)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _this_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine.get_function_address(_SYMBOL), engine


def _cache_file(module: str) -> Path:
    """Named for all that shapes the code, since machines and versions may share a home folder."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    target = f"{llvmlite.__version__} {llvm.get_process_triple()} {_processor()}"
    recipe = b"".join(map(Path.read_bytes, sources)) + target.encode()
    return cache_folder() / f"{module}-{hashlib.sha256(recipe).hexdigest()[:16]}.bin"


def _processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features on every platform.
        return "", ""


def _this_machine() -> Any:
    """The target as numba sets it up for code that is linked in memory."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(*_processor(), opt=3, reloc=relocation, jit=True)


def _read(path: Path) -> bytes | None:
    """The stored code, unless it is absent or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, code = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return code if hashlib.sha256(code).digest() == digest else None


def _write(path: Path, code: bytes) -> None:
    """Where the folder cannot be written, the next process compiles again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(hashlib.sha256(code).digest() + code)
        partial.replace(path)


def _standalone(entry: Any) -> bytes | None:
    """A ``cfunc`` as an object file, or None if it calls into numba's or Python's runtime."""
    machine, module = _this_machine(), llvm.parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = _SYMBOL
    # One more pass drops the code that would report an exception, where none can be raised.
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    passes.getModulePassManager().run(module, passes)
    called = {function.name for function in module.functions if function.is_declaration}
    if any(not name.startswith("llvm.") and name != "sqrt" for name in called):
        return None
    return machine.emit_object(module)
