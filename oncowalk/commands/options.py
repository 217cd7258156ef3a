"""Turn a request's fields into a command's arguments and options."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from typer import Argument, Option

from oncowalk.errors import InputError
from oncowalk.workspace.requests.base import Request

Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write a .tsv, .csv, .json, .parquet or .xlsx."),
]
_Parameter = inspect.Parameter


def from_request(function: Callable[..., None], request: type[Request] | None = None) -> Any:
    """Decorate ``function(request, …)``, whose other parameters are the CLI's own options.

    The request's class is that parameter's annotation, unless it is given here.
    """
    first, *own = inspect.signature(function).parameters.values()
    model: type[Request] = request or first.annotation

    @functools.wraps(function)
    def command(**typed: Any) -> None:
        others = {parameter.name: typed.pop(parameter.name) for parameter in own}
        given = {name: _value(model, name, it) for name, it in typed.items() if it is not None}
        function(model.of(**given), **others)

    names = dict.fromkeys([*model.positional, *model.model_fields])
    parameters = [_parameter(model, name) for name in names]
    parameters += [parameter.replace(kind=_Parameter.KEYWORD_ONLY) for parameter in own]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _parameter(model: type[Request], name: str) -> _Parameter:
    """The request checks the values and supplies the defaults, so most arrive as text or None."""
    info, typed = model.model_fields[name], model.typed(name)
    kind, help = _plain_type(info.annotation), info.description or ""
    if not (info.is_required() or kind is bool or info.default in (None, "", [], {})):
        help += f" Default: {info.default}."
    if kind in (list, dict) and not typed.argument:
        help += " Repeatable."
    if typed.argument:
        declared = Argument(metavar=typed.metavar, help=help)
    else:
        metavar = (
            None if kind is bool else typed.metavar or ("X" if kind is float else name.upper())
        )
        declared = Option(*typed.flags, metavar=metavar, help=help)
    annotation: Any = {list: list[str], dict: list[str], bool: bool}.get(kind, str)
    default = _Parameter.empty if info.is_required() else False if kind is bool else None
    annotation = annotation | None if default is None else annotation
    return _Parameter(
        name, _Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[annotation, declared]
    )


def _plain_type(annotation: Any) -> Any:
    origin = get_origin(annotation)
    if origin in (Union, UnionType, Annotated):
        return _plain_type(next(it for it in get_args(annotation) if it is not NoneType))
    return origin or annotation


def _value(model: type[Request], name: str, typed: Any) -> Any:
    if _plain_type(model.model_fields[name].annotation) is not dict:
        return typed
    for setting in typed:
        if "=" not in setting:
            raise InputError(f"{model.typed(name).flags[0]} takes NAME=VALUE, not {setting!r}.")
    return dict(setting.split("=", 1) for setting in typed)
