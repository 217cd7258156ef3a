"""The options of a method, a protocol or an analysis, declared once as a pydantic model."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from oncowalk.errors import InputError

T = TypeVar("T")


def option(default: T, help: str, *, low: float | None = None, high: float | None = None) -> T:
    """Declare a field of a :class:`BaseOptions` model.

    Parameters
    ----------
    default
        The value when none is given. The field's annotation sets its type; a ``Literal`` of
        lower-case words makes it a choice among them.
    help
        What ``oncowalk methods`` says of it.
    low, high
        Inclusive bounds on a number.
    """
    return Field(default, description=help, ge=low, le=high)


class BaseOptions(BaseModel):
    """Named options that are parsed from text. A method or an analysis adds its own.

    A trailing ``_`` on a field, as in ``lambda_``, is not part of the option's name.

    Examples
    --------
    >>> class WalkOptions(BaseOptions):
    ...     max_steps: int = option(100, "give up after this many steps", low=1)
    >>> WalkOptions.parse({"max-steps": "20"}).as_dict()
    {'count_all': False, 'max_steps': 20}
    >>> WalkOptions.parse({"max_steps": 0})
    Traceback (most recent call last):
    oncowalk.errors.InputError: Option max_steps takes a whole number from 1, not '0'.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    count_all: bool = option(False, "count the calls that quality control takes for artefacts")

    @classmethod
    def declared(cls) -> dict[str, FieldInfo]:
        """Each option's declaration, by the name that users type."""
        return {option_name(name): field for name, field in cls.model_fields.items()}

    @classmethod
    def parse(cls, settings: Mapping[str, object]) -> Self:
        """Options from names and values, typed or as text; what is not given keeps its default.

        Raises
        ------
        InputError
            If a name is unknown, or a value is not one that its option takes.
        """
        declared, texts = cls.declared(), {}
        for typed, value in settings.items():
            if (name := option_name(typed)) not in declared:
                raise InputError(
                    f"There is no option {typed!r}; choose from {', '.join(declared)}."
                )
            items = value if isinstance(value, list | tuple) else [value]
            texts[name] = ",".join(map(str, items)).strip()
        fields = {option_name(name): name for name in cls.model_fields}
        given = {
            fields[name]: text.lower() if choices(declared[name]) else text
            for name, text in texts.items()
        }
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            name = option_name(str(error.errors()[0]["loc"][0]))
            raise InputError(
                f"Option {name} takes {_accepted(declared[name])}, not {texts[name]!r}."
            ) from None

    @classmethod
    def described(cls) -> list[str]:
        """A line for each option, with its default; those that all methods take come last."""
        lines = []
        for name, field in sorted(cls.declared().items(), key=lambda o: o[0] in Options.declared()):
            default = str(field.default).lower() if field.annotation is bool else field.default
            lines.append(f"{name}={default}: {field.description}")
        return lines

    def as_dict(self) -> dict[str, Any]:
        """Each option's value, by the name that users type."""
        values = {option_name(name): value for name, value in self}
        return {name: values[name] for name in self.declared()}


class Options(BaseOptions):
    """The options that every method takes; a method with more subclasses it."""

    altered_only: bool = option(False, "rank only the genes altered in the cohort")


def option_name(typed: str) -> str:
    """An option's name however it was spelled: ``Max-Steps`` is ``max_steps``."""
    return typed.strip().lower().replace("-", "_").rstrip("_")


def choices(field: FieldInfo) -> tuple[str, ...]:
    """The words that an option must be one of; empty unless it is such a choice."""
    return get_args(field.annotation)


def _accepted(field: FieldInfo) -> str:
    if field.annotation is bool:
        return "true or false"
    if words := choices(field):
        return " or ".join(words)
    bounds = [
        f" {word} {getattr(constraint, bound):g}"
        for bound, word in (("ge", "from"), ("le", "to"))
        for constraint in field.metadata
        if hasattr(constraint, bound)
    ]
    return ("a whole number" if field.annotation is int else "a number") + "".join(bounds)
