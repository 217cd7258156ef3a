"""The addresses of the saved queries and the console. Their answers are never kept."""

from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any

from fastapi import Query, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, Field

from oncowalk.errors import OncowalkError
from oncowalk.web.problems import explained
from oncowalk.web.rendering import render_view
from oncowalk.web.twins import Shape
from oncowalk.web.views import Name, Shaped, Work, api, live_of, pages, view
from oncowalk.workspace.live import queries
from oncowalk.workspace.live.view import View

__all__ = ["api", "pages"]

_LONGEST_QUERY = 10_000
Cypher = Annotated[str, Query(max_length=_LONGEST_QUERY)]


class Question(BaseModel):
    cypher: str = Field(max_length=_LONGEST_QUERY)
    parameters: dict[str, Any] = {}


def _answered(request: Request, shape: Shape, work: Work) -> Response:
    return shape.response(request, shape.body(request, live_of(request).read(work)))


def _beside_form(request: Request, work: Work, page: Callable[[View | None, str], str]) -> Response:
    """A mistake is shown on the page where it can be put right."""
    try:
        return HTMLResponse(page(live_of(request).read(work), ""))
    except OncowalkError as error:
        status, message = explained(error)
        if status == 503:
            raise
        return HTMLResponse(page(None, message))


def _parameters(request: Request) -> dict[str, str]:
    own = [field.name for field in fields(Shape)]
    return {name: value for name, value in request.query_params.items() if name not in own}


@view("/queries", "queries.html")
def saved_queries() -> Work:
    """The saved queries, with their parameters."""
    return queries.saved_list_view


@api.get("/queries/{name}", operation_id="saved_query")
def saved_query(request: Request, name: Name, shape: Shaped) -> Response:
    """A saved query's rows. Give its parameters by their names, such as ?cohort=BRCA."""
    return _answered(request, shape, lambda it: queries.saved_view(it, name, _parameters(request)))


@pages.get("/queries/{name}")
def saved_page(request: Request, name: Name) -> Response:
    given = _parameters(request)
    form = live_of(request).read(lambda it: queries.saved_form(it, name, given))

    def page(answer: View | None, error: str) -> str:
        twin = None if answer else ""
        return render_view("saved.html", request, answer or form, twin, error=error)

    if not form.about["complete"]:
        return HTMLResponse(page(None, ""))
    return _beside_form(request, lambda it: queries.saved_view(it, name, given), page)


@api.get("/query", operation_id="query")
def query(request: Request, cypher: Cypher, shape: Shaped) -> Response:
    """The rows of some read-only Cypher, and the nodes and edges among them."""
    return _answered(request, shape, lambda it: queries.query_view(it, cypher, {}))


@api.post("/query", operation_id="query_with_parameters")
def query_with_parameters(request: Request, question: Question, shape: Shaped) -> Response:
    """The same, with values for its parameters. Post the same body again for the next page."""
    cypher, parameters = question.cypher, question.parameters
    return _answered(request, shape, lambda it: queries.query_view(it, cypher, parameters))


@view("/schema", None)
def schema() -> Work:
    """The graph's labels and edge types, with their counts and properties."""
    return queries.schema_view


@view("/nodes/{id}", None)
def around_node(id: Name) -> Work:
    """A few edges of each type at a node of a query's graph."""
    return lambda snapshot: queries.around_view(snapshot, id)


@pages.get("/console")
def console(request: Request, cypher: Cypher = "") -> Response:
    labels = live_of(request).read(queries.schema_view).tables

    def page(answer: View | None, error: str) -> str:
        shown, twin = (answer, "/api/query") if answer else (View({"title": "Console"}), "")
        return render_view(
            "console.html", request, shown, twin, cypher=cypher, error=error, schema=labels
        )

    if not cypher.strip():
        return HTMLResponse(page(None, ""))
    return _beside_form(request, lambda it: queries.query_view(it, cypher, {}), page)
