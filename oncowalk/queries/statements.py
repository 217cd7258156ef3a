"""The Cypher statements by name: ``"runs.create"`` follows ``// name: create`` in runs.cypher."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("cypher")


@cache
def statements_in(file: str) -> dict[str, str]:
    text = (_FOLDER / f"{file}.cypher").read_text(encoding="utf-8")
    _, *parts = re.split(r"^// name: (\w+)$", text, flags=re.MULTILINE)
    bodies = (body.strip().removesuffix(";") for body in parts[1::2])
    return dict(zip(parts[0::2], bodies, strict=True))


class Filled(str):
    """A statement whose ``<parts>`` have been filled in; it runs in place of a name."""


def filled(name: str, /, **parts: object) -> Filled:
    """The parts are Cypher of oncowalk's own; users' values travel only as parameters."""
    return Filled(re.sub(r"<(\w+)>", lambda part: str(parts[part[1]]), statement(name)))


def statement(name: str) -> str:
    if isinstance(name, Filled):
        return str(name)
    file, section = name.split(".")
    return statements_in(file)[section]
