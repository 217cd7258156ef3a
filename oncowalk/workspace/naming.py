"""Names: checking and matching those that users type, and making property names from them."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model.clinical import column_key, column_keys
from oncowalk.model.slugs import identifier, words_of

T = TypeVar("T")
_LONGEST_NAME = 200
_GROUP = re.compile(r"(\w+)=(.*)", re.DOTALL)
_SIGNS = {"<": "lt", ">": "gt", "<=": "le", "≤": "le", ">=": "ge", "≥": "ge"}


def checked_name(what: str, typed: str) -> str:
    """Any printable text will do, since names reach Cypher only as parameters."""
    name = unicodedata.normalize("NFC", typed).strip()
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(
            f"A {what} name takes 1 to {_LONGEST_NAME} printable characters, not {typed[:60]!r}."
        )
    return name


def slug(name: str) -> str:
    """The name's part in a property name: "HPV+" gives ``hpv_pos``, "driver-irw" ``driver_irw``."""
    if not (words := words_of(name)):
        raise InputError(f"The name {name!r} needs a letter or a digit, to name its scores by.")
    return "_".join(words)


def property_stem(cohort: str, subtype: str | None, label: str) -> str:
    """What ``_score`` and ``_rank`` follow; never in need of backticks."""
    parts = (cohort, subtype and _signs_in_words(subtype), label)
    return identifier("_".join(slug(part) for part in parts if part is not None))


def _signs_in_words(subtype: str) -> str:
    """So that ``age=<50`` and ``age=>50``, or ``change=-1`` and ``change=1``, stay apart."""
    if not (group := _GROUP.fullmatch(subtype)):
        return subtype
    value = re.sub(r"[<>]=?|[≤≥]|^[-−]", lambda sign: f" {_SIGNS.get(sign[0], 'neg')} ", group[2])
    return f"{group[1]}={value}"


def subtypes_meant(typed: str, names: Iterable[str]) -> set[str]:
    """The closest matches: a name in any spelling, or the value alone of ``column=value``."""

    def words(name: str) -> list[str]:
        return words_of(_signs_in_words(name))

    def is_group(name: str, same: Callable[[str], object]) -> bool:
        if not (group := _GROUP.fullmatch(name)):
            return False
        column, equals, value = typed.partition("=")
        named = bool(equals) and column_key(group[1]) in column_keys(column)
        return same(f"_={value if named else typed}".replace("= ", "=")) == same(f"_={group[2]}")

    tests: tuple[Callable[[str], bool], ...] = (
        lambda name: folded(name) == folded(typed),
        lambda name: is_group(name, folded),
        lambda name: is_group(name, words),
        lambda name: words(name) == words(typed) != [],
    )
    known = set(names)
    return next(filter(None, (set(filter(test, known)) for test in tests)), set())


def one_subtype(typed: str, stored: Iterable[str | None]) -> str:
    """The name under which a subtype's results are stored; as typed if there are none."""
    meant = sorted(subtypes_meant(typed, filter(None, stored)))
    if len(meant) > 1:
        raise InputError(f"Subtype {typed!r} is ambiguous; choose from {listing(meant)}.")
    return meant[0] if meant else typed


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def listing(words: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(words))


def pick(what: str, typed: str, among: Sequence[T], name: Callable[[T], str], place: str = "") -> T:
    """The one meant by ``typed``: in any letter case, and with or without a file's extensions."""
    wanted = folded(typed)
    tests: tuple[Callable[[str], bool], ...] = (
        lambda known: known == wanted,
        lambda known: known.removesuffix(".gz").rpartition(".")[0] == wanted,
        lambda known: wanted in known.split(".") or known.startswith(f"{wanted}."),
    )
    for test in tests:
        if len(found := [item for item in among if test(folded(name(item)))]) == 1:
            return found[0]
    known = f"choose from {listing(map(name, among))}" if among else "none is loaded"
    raise MissingDataError(f"There is no {what} {typed!r}{place}; {known}.")


def cohort_for_load(typed: str, known: Iterable[str]) -> str:
    """The cohort of that name in any letter case, or a new one whose scores cannot clash."""
    for cohort in known:
        if folded(cohort) == folded(typed):
            return cohort
        if slug(cohort) == slug(typed):
            raise InputError(
                f"The cohorts {typed!r} and {cohort!r} would share the score properties "
                f"{slug(typed)}_*; choose another name."
            )
    slug(typed)
    return typed


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def path_text(path: Path | str) -> str:
    """A path as text that Neo4j can keep: a byte that is not UTF-8 is written as an escape."""
    return str(path).encode(errors="backslashreplace").decode()


def path_from_text(text: str) -> Path:
    return Path(re.sub(r"\\u(dc[89a-f][\da-f])", lambda escape: chr(int(escape[1], 16)), text))
