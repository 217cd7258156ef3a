"""What all requests share: how a field is declared, and how a mistake in one is worded."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError

from oncowalk.errors import InputError

_LONGEST_NAME = 1000


def as_list(value: object) -> Any:
    """One value, several or None, as a list."""
    if value is None:
        return []
    several = hasattr(value, "__iter__") and not isinstance(value, str | Mapping)
    return list(value) if several else [value]  # type: ignore[call-overload]


def _name(value: object) -> object:
    if isinstance(value, str) and len(value) > _LONGEST_NAME:
        raise ValueError(f"a name has at most {_LONGEST_NAME:,} characters")
    if isinstance(value, str) and value != value.encode(errors="replace").decode():
        raise ValueError("a name should be UTF-8 text")
    return value


def _path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("input should be a path")
    return Path(os.path.expanduser(value))  # noqa: PTH111 - Path's raises on ~$book.xlsx


Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[list[Name], BeforeValidator(as_list)]
File = Annotated[Path, PlainValidator(_path)]
Settings = Annotated[dict[str, Any], BeforeValidator(lambda given: given or {})]


def field(
    default: Any,
    description: str,
    metavar: str | None = None,
    *flags: str,
    argument: bool = False,
    key: str | None = None,
    **rules: Any,
) -> Any:
    """Declare a field of a request.

    Parameters
    ----------
    default
        ``...`` if it must be given.
    description
        Its help, in the CLI and in Python.
    metavar, flags, argument
        How it is typed on a command line: by default as ``--its-name``; an argument has no flag.
    key
        Its key in a study file, if that is not its name.
    rules
        Pydantic's constraints, such as ``ge``.
    """
    typed: Any = {"metavar": metavar, "flags": list(flags), "argument": argument}
    return Field(default, description=description, alias=key, json_schema_extra=typed, **rules)


class Typed(NamedTuple):
    """How a field is typed on a command line."""

    metavar: str | None
    flags: list[str]
    argument: bool


class Request(BaseModel):
    """All that one command is asked. The CLI, the Python API and study files fill the same one."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, defer_build=True)

    positional: ClassVar[tuple[str, ...]] = ()
    """The fields that Python takes by position, in order."""

    @classmethod
    def of(cls, *arguments: object, **keywords: object) -> Self:
        """The request that a call stands for; one that is ready made passes through."""
        if arguments and isinstance(arguments[0], cls) and not keywords:
            return arguments[0]
        given = dict(zip(cls.positional, arguments, strict=False))
        if len(given) < len(arguments) or given.keys() & keywords.keys():
            raise TypeError(f"Give {', '.join(cls.positional)} once each, and the rest by name.")
        try:
            return cls.model_validate(given | keywords)
        except ValidationError as error:
            raise InputError(cls._mistake(error.errors()[0])) from None

    @classmethod
    def typed(cls, name: str) -> Typed:
        extra: Any = cls.model_fields[name].json_schema_extra
        flags = extra["flags"] or [f"--{name.replace('_', '-')}"]
        return Typed(extra["metavar"], flags, extra["argument"])

    @classmethod
    def _mistake(cls, problem: Mapping[str, Any]) -> str:
        names = {info.alias or name: name for name, info in cls.model_fields.items()}
        name = names.get(problem["loc"][0], problem["loc"][0])
        if name not in cls.model_fields:
            return f"There is no option {name!r}; choose from {', '.join(cls.model_fields)}."
        typed = cls.typed(name)
        option = f"The {name}" if typed.argument else typed.flags[0]
        if problem["type"] in ("missing", "too_short"):
            return f"Name a {name}{'' if typed.argument else f', with {option}'}."
        return f"{option} cannot be {str(problem['input'])[:60]!a}: {cause_of(problem)}."


def cause_of(problem: Mapping[str, Any]) -> str:
    """Pydantic's words for a mistake, to follow a colon."""
    words: str = problem["msg"].removeprefix("Value error, ")
    return words[0].lower() + words[1:]
