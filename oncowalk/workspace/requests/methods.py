"""Make a method that takes a request take that request's fields, and document them."""

import functools
import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from oncowalk.workspace.requests.base import Request

T = TypeVar("T")
_Parameter = inspect.Parameter


def takes(request: type[Request]) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Decorate ``method(self, request, *, callback=…)``; it then takes the fields, or a request."""

    def decorate(method: Callable[..., T]) -> Callable[..., T]:
        signature = inspect.signature(method)
        this, _, *callbacks = signature.parameters.values()

        @functools.wraps(method)
        def call(self: object, *arguments: Any, **keywords: Any) -> T:
            own = {it.name: keywords.pop(it.name) for it in callbacks if it.name in keywords}
            return method(self, request.of(*arguments, **keywords), **own)

        fields = [
            _Parameter(
                name,
                _Parameter.POSITIONAL_OR_KEYWORD
                if name in request.positional
                else _Parameter.KEYWORD_ONLY,
                default=_Parameter.empty if info.is_required() else info.default,
            )
            for name in dict.fromkeys([*request.positional, *request.model_fields])
            for info in [request.model_fields[name]]
        ]
        call.__signature__ = signature.replace(parameters=[this, *fields, *callbacks])  # type: ignore[attr-defined]
        call.__annotations__ = {"return": signature.return_annotation}
        call.__doc__ = _documented(inspect.getdoc(method) or "", request, fields)
        return call

    return decorate


def _documented(text: str, request: type[Request], fields: list[_Parameter]) -> str:
    """The fields open the docstring's Parameters, which are put before any other section."""
    entries = "".join(
        f"{it.name}\n{textwrap.indent(request.model_fields[it.name].description or '', '    ')}\n"
        for it in fields
    )
    heading = "Parameters\n----------\n"
    if heading in text:
        return text.replace(heading, heading + entries)
    prose, *sections = text.split("\n\n")
    while sections and "\n---" not in sections[0]:
        prose += "\n\n" + sections.pop(0)
    return "\n\n".join([prose, heading + entries.rstrip(), *sections])
