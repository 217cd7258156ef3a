"""Views for programs: pages of JSON, and whole tables as files."""

import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import Query
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import Response

from oncowalk.errors import InputError, MissingDataError
from oncowalk.workspace.live.components import json_of, values_of
from oncowalk.workspace.live.view import View
from oncowalk.workspace.output import write_table

_MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class Table(BaseModel):
    columns: list[str]
    rows: list[dict[str, Any]]
    total: int = Field(description="The rows of all its pages.")
    next: str | None = Field(description="The address of its next page, if there is one.")


class Answer(BaseModel):
    about: dict[str, Any] = Field(description="Facts about what was asked for.")
    notes: list[str] = Field(description="Remarks, such as that a ranking is stale.")
    tables: dict[str, Table]


@dataclass(frozen=True)
class Shape:
    """How a view is wanted."""

    table: Annotated[str | None, Query(description="Only this table.")] = None
    page: Annotated[int, Query(ge=1, le=10**9)] = 1
    page_size: Annotated[int, Query(ge=1, le=25_000)] = 100
    format: Annotated[
        Literal["json", "csv", "tsv", "xlsx"],
        Query(description="A file holds one whole table, by default the first."),
    ] = "json"

    def body(self, request: Request, view: View) -> bytes:
        tables = dict(view.tables)
        if self.table is not None or self.format != "json":
            name = self.table or next(iter(tables), "")
            if name not in tables:
                known = f"choose from {', '.join(tables)}" if tables else "this view has none"
                raise MissingDataError(f"There is no table {name!r}; {known}.")
            tables = {name: tables[name]}
        if self.format != "json":
            if view.about.get("cut"):
                raise InputError(
                    "This answer was cut at a limit, which a file could not show. Narrow the "
                    "query or give it a LIMIT; `oncowalk query` writes an answer of any size."
                )
            return self._file(*tables.values())
        paged = {name: self._page(request, name, table) for name, table in tables.items()}
        answer = {"about": view.about, "notes": list(view.notes), "tables": paged}
        return json_of(answer).encode(errors="replace")

    def response(self, request: Request, body: bytes) -> Response:
        if self.format == "json":
            return Response(body, media_type="application/json")
        named = [*request.scope["path"].split("/")[2:], *request.query_params.getlist("cohort")]
        words = re.findall(r"%..|([A-Za-z0-9]+)", " ".join([*named, self.table or ""]))
        stem = "-".join(filter(None, words))[:100]
        saved = {"Content-Disposition": f'attachment; filename="{stem}.{self.format}"'}
        return Response(body, headers=saved, media_type=_MEDIA_TYPES[self.format])

    def _page(self, request: Request, name: str, table: pd.DataFrame) -> dict[str, Any]:
        end, columns = self.page * self.page_size, list(map(str, table.columns))
        cells = (values_of(column) for _, column in table.iloc[end - self.page_size : end].items())
        following = request.url.include_query_params(table=name, page=self.page + 1).query
        return {
            "columns": columns,
            "rows": [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)],
            "total": len(table),
            "next": f"{request.scope['path']}?{following}" if end < len(table) else None,
        }

    def _file(self, table: pd.DataFrame) -> bytes:
        with TemporaryDirectory() as folder:
            write_table([table], file := Path(folder, f"table.{self.format}"))
            return file.read_bytes()
