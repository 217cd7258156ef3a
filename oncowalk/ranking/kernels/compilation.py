"""Compile a kernel once for each machine, through numba's cache."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import config, njit

from oncowalk.system import cache_folder

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """``njit(cache=True, nogil=True, **options)``, cached under ``ONCOWALK_CACHE``.

    ``NUMBA_CACHE_DIR`` takes precedence. If that folder cannot be written, numba tries the
    package's and then the user's cache; if none can, each process compiles for itself.
    """

    def decorate(function: F) -> F:
        # numba reads the setting as it decorates, so other code's kernels are not redirected.
        users_choice = config.CACHE_DIR  # type: ignore[attr-defined]
        config.CACHE_DIR = users_choice or str(cache_folder() / "kernels")  # type: ignore[attr-defined]
        try:
            return cast(F, njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # "no locator available"
            return cast(F, njit(nogil=True, **options)(function))
        finally:
            config.CACHE_DIR = users_choice  # type: ignore[attr-defined]

    return decorate
