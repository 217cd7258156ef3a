"""Queries' parameters: how a comment declares them, and how typed text becomes their values."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from oncowalk.errors import InputError

NAME_KINDS = ("cohort", "subtype", "method", "network", "gene", "patient", "term", "groups")
"""Text that must name something in the workspace."""

_DEEPEST_TOP = 1000
_LARGEST_INTEGER = 2**63 - 1


class CommandText(str):
    """A value as typed after --param, whose type has yet to be decided."""


def _integer(text: str, least: int = -_LARGEST_INTEGER, most: int = _LARGEST_INTEGER) -> int:
    if not least <= (value := int(text)) <= most:
        raise ValueError(text)
    return value


def _number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _boolean(text: str) -> bool:
    return bool(("false", "true").index(text.strip().lower()))


def _list(text: str) -> list[str]:
    items = text.strip().removeprefix("[").removesuffix("]").split(",")
    return [item.strip().strip("'\"") for item in items if item.strip()]


def _calls(text: str) -> str:
    """Empty for any."""
    words = [word.removesuffix("s") for word in _list(text.lower())]
    if words in ([], ["any"]):
        return ""
    if not {"driver", "candidate"}.issuperset(words):
        raise ValueError(text)
    return ",".join(words)


_TYPES: dict[str, tuple[Callable[[str], Any], str]] = {
    "text": (str, "text"),
    "integer": (_integer, "a whole number"),
    "number": (_number, "a number"),
    "boolean": (_boolean, "true or false"),
    "list": (_list, "names joined by commas"),
    "calls": (_calls, "driver, candidate, both joined by a comma, or any"),
    "count": (lambda text: _integer(text, 1, 2**31 - 1), "a whole number from 1"),
    "top": (lambda text: _integer(text, 1, _DEEPEST_TOP), f"a whole number, 1 to {_DEEPEST_TOP}"),
    **dict.fromkeys(NAME_KINDS, (str.strip, "a name")),
}

_DECLARATION = re.compile(
    rf"^// \$(\w+) \(({'|'.join(_TYPES)})(?: = (.*?)|(, optional))?\): (.*)\n?", re.MULTILINE
)


@dataclass(frozen=True)
class Parameter:
    """Declared by a line such as ``// $top (count = 20): how many genes``."""

    name: str
    kind: str
    default: str | None
    """None if it must be given; an optional one is "" if it is not."""
    meaning: str

    @property
    def usage(self) -> str:
        if self.default is None:
            return self.name
        return f"[{self.name}={self.default}]" if self.default else f"[{self.name}]"


def declared_in(cypher: str) -> list[Parameter]:
    return [
        Parameter(found[1], found[2], "" if found[4] else found[3], found[5].strip())
        for found in _DECLARATION.finditer(cypher)
    ]


def converted(name: str, kind: str, value: object) -> Any:
    if kind not in _TYPES:
        raise InputError(
            f"The parameter {name} has no type {kind!r}; "
            "choose from text, integer, number, boolean, list."
        )
    if kind == "list" and not isinstance(value, str):
        return value
    convert, expected = _TYPES[kind]
    try:
        return convert(str(value))
    except ValueError:
        raise InputError(f"The parameter {name} takes {expected}, not {value!r}.") from None


def inferred(text: str) -> Any:
    """JSON if it is that, a list of names if in brackets, and otherwise text."""
    try:
        return json.loads(text, parse_constant=_number, parse_float=_number, parse_int=_integer)
    except (ValueError, RecursionError):
        return _list(text) if text.startswith("[") and text.endswith("]") else str(text)


def values_for(declared: Sequence[Parameter], given: Mapping[str, object]) -> dict[str, Any]:
    """The values that were given, each of its declared type, or of the one after "NAME:"."""
    kinds = {parameter.name: parameter.kind for parameter in declared}
    values = {}
    for key, value in given.items():
        name, _, kind = key.strip().removeprefix("$").partition(":")
        if value is None and name in kinds:
            continue
        if kind := kinds.get(name, kind):
            values[name] = converted(name, kind, value)
        elif isinstance(value, CommandText):
            values[name] = inferred(value)
        else:
            values[name] = list(value) if isinstance(value, set | frozenset) else value
    return values


def defaults_of(declared: Sequence[Parameter]) -> dict[str, Any]:
    return {
        it.name: it.default and converted(it.name, it.kind, it.default)
        for it in declared
        if it.default is not None
    }


def with_literals(cypher: str, values: Mapping[str, Any]) -> str:
    """One of our own queries with these values written in, for a client that has no parameters."""
    text = _DECLARATION.sub(lambda found: "" if found[1] in values else found[0], cypher)

    def literal(found: re.Match[str]) -> str:
        return json.dumps(values[found[1]], ensure_ascii=False) if found[1] in values else found[0]

    return re.sub(r"//.*|\$(\w+)", literal, text)
