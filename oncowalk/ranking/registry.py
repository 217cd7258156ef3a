"""The methods by name. Each module holds its entry as ``METHOD`` and is imported on first use."""

from importlib import import_module
from typing import Any

from oncowalk.errors import InputError
from oncowalk.ranking.method import Method

DEFAULT_METHOD = "oncowalk"

METHOD_NAMES = (
    "oncowalk",
    "driver-irw",
    "noise-tolerant",
    "rwr",
    "dawnrank",
    "drivernet",
    "muffinn-max",
    "muffinn-sum",
    "ukin",
    "frequency",
)


def method_named(typed: str) -> Method[Any]:
    """The method of this name.

    Parameters
    ----------
    typed
        One of ``METHOD_NAMES``, in any case, with ``_`` or ``-``.

    Raises
    ------
    InputError
        If there is no such method.

    Examples
    --------
    >>> method_named("Driver_IRW").citation
    'Wei et al. 2020, Front. Genet. 11:377'
    """
    name = typed.strip().lower().replace("_", "-")
    if name not in METHOD_NAMES:
        raise InputError(f"There is no method {typed!r}; choose from {', '.join(METHOD_NAMES)}.")
    module = import_module(f"oncowalk.ranking.methods.{name.replace('-', '_')}")
    method: Method[Any] = module.METHOD
    return method
