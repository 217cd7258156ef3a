"""The addresses of the views. Each function's parameters serve a page and its twin under /api."""

from collections.abc import Callable
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import AfterValidator

from oncowalk.web.problems import Problem
from oncowalk.web.rendering import address, render_view
from oncowalk.web.twins import Answer, Shape
from oncowalk.workspace.live import cohorts, genes, patients
from oncowalk.workspace.live.search import search_view
from oncowalk.workspace.live.state import LiveWorkspace, Snapshot
from oncowalk.workspace.live.view import View

Work = Callable[[Snapshot], View]
Name = Annotated[
    str, Path(max_length=3000, description="Percent-encoded."), AfterValidator(unquote)
]
Method = Annotated[str | None, Query(max_length=200, description="Which stored ranking.")]
Shaped = Annotated[Shape, Depends()]

pages = APIRouter(include_in_schema=False)
api = APIRouter(
    prefix="/api",
    responses={200: {"model": Answer}, "4XX": {"model": Problem}, "5XX": {"model": Problem}},
)


def live_of(request: Request) -> LiveWorkspace:
    return request.app.state.live


def _kept(request: Request, make: Callable[[Snapshot], bytes]) -> bytes:
    return live_of(request).page((request.scope["path"], request.scope["query_string"]), make)


def view(path: str, template: str | None) -> Callable[[Callable[..., Work]], None]:
    """Serve a view as JSON and files, and given a template as a page."""

    def register(choose: Callable[..., Work]) -> None:
        def twin(
            request: Request, work: Annotated[Work, Depends(choose)], shape: Shaped
        ) -> Response:
            return shape.response(request, _kept(request, lambda it: shape.body(request, work(it))))

        def page(request: Request, work: Annotated[Work, Depends(choose)]) -> Response:
            def rendered(snapshot: Snapshot) -> bytes:
                text = render_view(template or "", request, work(snapshot), twin=own)
                return text.encode(errors="replace")

            own = "/api/cohorts" if path == "/cohorts" else None
            return HTMLResponse(_kept(request, rendered))

        name = choose.__name__
        api.get(path, name=name, operation_id=name, description=choose.__doc__)(twin)
        for at in ([path, "/"] if path == "/cohorts" else [path]) if template else []:
            pages.get(at)(page)

    return register


@view("/cohorts", "home.html")
def all_cohorts() -> Work:
    """Every cohort and ranked subtype, the genes that any calls a driver, and what is loaded."""
    return cohorts.cohorts_view


@view("/cohorts/{name}", "unranked.html")
def cohort(name: Name, subtype: str | None = None, method: Method = None) -> Work:
    """A cohort's or subtype's ranking, drivers and stored analyses."""
    return lambda snapshot: cohorts.cohort_view(snapshot, name, subtype or None, method or None)


@view("/cohorts/{name}/quality", "quality.html")
def quality(name: Name) -> Work:
    """Quality control's findings, with a row for each tumour and each discounted site."""
    return lambda snapshot: cohorts.quality_view(snapshot, name)


@view("/cohorts/{name}/patients", "patients.html")
def all_patients(name: Name) -> Work:
    """A cohort's patients, each with the genes that probably drive their tumour."""
    return lambda snapshot: patients.patients_view(snapshot, name)


@view("/cohorts/{name}/patients/{id}", "patient.html")
def patient(name: Name, id: Name) -> Work:
    """A patient's alterations, each with the probability that it drives."""
    return lambda snapshot: patients.patient_view(snapshot, name, id)


@view("/compare", "compare.html")
def compare(
    cohort: Annotated[list[str], Query(max_length=100, default_factory=list)], method: Method = None
) -> Work:
    """The drivers of any of several cohorts or subtypes, as each of them ranks and calls them."""
    return lambda snapshot: cohorts.comparison_view(snapshot, cohort, method or None)


@view("/genes/{symbol}", "gene.html")
def gene(
    symbol: Name, cohort: Annotated[str | None, Query(description="Only its variants.")] = None
) -> Work:
    """A gene, by any of its names, across the cohorts and the atlas."""
    return lambda snapshot: genes.gene_view(snapshot, symbol, cohort or None)


Sought = Annotated[str, Query(max_length=8000, description="A name, a part of one, or a list.")]


@view("/search", None)
def search(q: Sought = "") -> Work:
    """Genes by symbol, old symbol, alias, id or full name, and cohorts by name."""
    return lambda snapshot: search_view(snapshot, q)


@pages.get("/search")
def search_page(request: Request, q: Sought = "") -> Response:
    found = live_of(request).read(lambda snapshot: search_view(snapshot, q))
    if name := found.about["gene"]:
        return RedirectResponse(address("genes", name), 303)
    return HTMLResponse(render_view("search.html", request, found))
