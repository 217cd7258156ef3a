"""The protocols by name. Each module holds its entry as ``PROTOCOL``."""

from importlib import import_module
from typing import Any

from oncowalk.errors import InputError
from oncowalk.evaluation.protocol import Protocol

_MODULES = {
    "recovery": "recovery",
    "ablation": "ablation",
    "seed-deletion": "seed_deletion",
    "lambda": "lambda_sweep",
    "held-out": "held_out",
    "go-noise": "go_noise",
    "random-noise": "random_noise",
}
PROTOCOL_NAMES = tuple(_MODULES)


def protocol_named(typed: str) -> Protocol[Any]:
    """The protocol of this name, in any case and with ``-`` or ``_``.

    Examples
    --------
    >>> protocol_named("Held_Out").methods
    ('noise-tolerant', 'rwr')
    """
    module = _MODULES.get(typed.strip().lower().replace("_", "-"))
    if module is None:
        raise InputError(f"There is no protocol {typed!r}; choose from {', '.join(_MODULES)}.")
    return import_module(f"{__package__}.protocols.{module}").PROTOCOL
