"""Errors as answers: JSON for the API, and a page for a browser."""

import re
from collections.abc import Mapping
from http import HTTPStatus

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from oncowalk import errors
from oncowalk.web.rendering import render

_STATUSES: Mapping[type[Exception], int] = {
    errors.MissingDataError: 404,
    errors.ForbiddenError: 403,
    errors.InputError: 400,
    errors.QueryError: 400,
    errors.BusyError: 429,
}
_UNAVAILABLE = "Neo4j cannot be used just now. The log of `oncowalk serve` says why."


class Problem(BaseModel):
    status: int
    error: str = Field(description="The cause, and the remedy if there is one.")


def explained(error: errors.OncowalkError) -> tuple[int, str]:
    """The server's own troubles name its address, user and folders, so they stay in the log."""
    status = next((it for kind, it in _STATUSES.items() if isinstance(error, kind)), 503)
    return status, _UNAVAILABLE if status == 503 else str(error)


def problem(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    headers = {**(headers or {}), **({"Retry-After": "5"} if status in (429, 503) else {})}
    if re.match(r"/(api(/|$)|openapi)", request.scope["path"]):
        return JSONResponse(Problem(status=status, error=message).model_dump(), status, headers)
    title = HTTPStatus(status).phrase
    page = render("problem.html", request, title=title, message=message, status=status)
    return HTMLResponse(page, status, headers)
