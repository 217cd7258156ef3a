"""The ASGI application."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from oncowalk import __version__
from oncowalk.errors import OncowalkError
from oncowalk.web import querying
from oncowalk.web.access import ASSETS, Access, Gate
from oncowalk.web.problems import explained, problem
from oncowalk.web.rendering import assets
from oncowalk.workspace.live.state import MOST_WAITING, LiveWorkspace

_LOG = logging.getLogger("uvicorn.error")


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    current_default_thread_limiter().total_tokens = 2 * MOST_WAITING
    yield


def application(live: LiveWorkspace, access: Access) -> FastAPI:
    app = FastAPI(
        title="oncowalk",
        version=__version__,
        summary="Cancer driver genes, read live from one workspace.",
        docs_url=None,  # Both of these pages load their scripts from a CDN.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
    )
    app.state.live = live
    app.add_middleware(Gate, access=access)
    # The gate checks the token; this only describes it.
    app.include_router(querying.api, dependencies=[Security(HTTPBearer(auto_error=False))])
    app.include_router(querying.pages)
    app.get("/api/openapi.json", include_in_schema=False)(lambda: app.openapi())
    app.get(ASSETS + "{version}/{name}", include_in_schema=False)(_asset)
    for kind in (OncowalkError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _failed)
    return app


async def _asset(name: str) -> Response:
    if name not in assets():
        raise HTTPException(404)
    media_type, body = assets()[name]
    return Response(body, 200, {"Cache-Control": "max-age=31536000, immutable"}, media_type)


def _failed(request: Request, error: Exception) -> Response:
    match error:
        case OncowalkError():
            status, message = explained(error)
            if status == 503:
                _LOG.error("%s", error)
        case RequestValidationError():
            first = error.errors()[0]
            status, message = 400, f"{first['loc'][-1]}: {first['msg']}."
        case HTTPException(status_code=404):
            status, message = 404, "There is nothing at this address; /openapi.json lists the API."
        case HTTPException():
            status, message = error.status_code, f"{error.detail}; this service only reads."
        case _:
            status, message = 500, "oncowalk failed. The log of `oncowalk serve` has the details."
    return problem(request, status, message)
