"""Views as pages, in the report's layout and with its components."""

import zlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote, urlencode

import pandas as pd
from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape
from starlette.requests import Request

from oncowalk.workspace.live import components
from oncowalk.workspace.live.components import Host, json_of, packed, values_of
from oncowalk.workspace.live.view import View

_STATIC = files("oncowalk.web") / "static"


@cache
def assets() -> Mapping[str, tuple[str, bytes]]:
    """The report's and the site's, each with its media type."""
    found = {name: (it.media_type, it.text().encode()) for name, it in components.ASSETS.items()}
    found["report.css"] = ("text/css", found["report.css"][1] + (_STATIC / "site.css").read_bytes())
    types = {"js": "text/javascript", "json": "application/json"}
    for file in sorted(_STATIC.iterdir(), key=lambda file: file.name):
        if media_type := types.get(file.name.rpartition(".")[2]):
            found[file.name] = (media_type, file.read_bytes())
    return found


@cache
def _assets_address() -> str:
    """It changes with their content, so browsers can keep them."""
    return f"/assets/{zlib.crc32(b''.join(body for _, body in assets().values())):x}/"


def address(*parts: str, **query: Any) -> str:
    """A path whose parts may hold any character, with the parameters that have a value."""
    given = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return "/" + "/".join(quote(part, safe="") for part in parts) + (given and f"?{given}")


def _with_code(text: str) -> Markup:
    """A message, with what it has in backticks as code."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:
        return escape(text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(it) if n % 2 else it for n, it in enumerate(pieces))


@cache
def _environment() -> Environment:
    environment = components.templates(PackageLoader("oncowalk.web", "templates"))
    environment.globals["address"] = address
    environment.filters["with_code"] = _with_code
    return environment


def _context(request: Request, view: View | None, twin: str | None = None) -> dict[str, Any]:
    path, given = request.scope["path"], request.query_params.multi_items()

    def api(**more: str) -> str:
        query = urlencode([*given, *more.items()])
        return (twin or f"/api{path}") + (query and f"?{query}")

    hide_ids = request.app.state.live.hide_ids
    return {"view": view, "api": api, "path": path, "hide_ids": hide_ids, "twin": twin != ""}


def _host(context: Mapping[str, Any]) -> Host:
    header = Markup(_environment().get_template("header.html").render(context))
    return Host(_assets_address(), header, "/genes/{}", "/cohorts/{}")


def render(template: str, request: Request, **values: Any) -> str:
    """A page that shows no view."""
    context = _context(request, None, "")
    return _environment().get_template(template).render(context, host=_host(context), **values)


def render_view(
    template: str, request: Request, view: View, twin: str | None = None, **values: Any
) -> str:
    """``twin`` is the path of its JSON, if that is not its own under /api; "" for none."""
    context = _context(request, view, twin)
    if view.report:
        return components.render_report(view.report, _host(context))
    data = {
        "about": view.about,
        "tables": {name: _columns(table) for name, table in view.tables.items()},
        "figures": {
            figure: {name: _columns(table) for name, table in tables.items()}
            for figure, tables in view.figures.items()
        },
    }
    values |= {"about": view.about, "host": _host(context), "payload": packed(json_of(data))}
    return _environment().get_template(template).render(context | values)


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): values_of(column) for name, column in table.items()}
