"""Who may ask: the token and its cookie, the Host and Origin checks, and every answer's headers."""

import hmac
import ipaddress
import os
import re
import secrets
import socket
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from oncowalk.errors import InputError
from oncowalk.web.problems import problem

ASSETS = "/assets/"
_LARGEST_BODY = 64 << 10
_COOKIE_SECONDS = 14 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: str) -> "Origin | None":
        """None unless it is a scheme, a host and perhaps a port."""
        try:
            parts = urlsplit(url)
            port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        except (ValueError, KeyError):
            return None
        extra = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        return cls(parts.scheme, parts.hostname, port) if parts.hostname and not extra else None


def chosen_token() -> str:
    """``ONCOWALK_TOKEN``, so that links outlast a restart; otherwise a new one."""
    token = os.environ.get("ONCOWALK_TOKEN") or secrets.token_urlsafe(32)
    if not re.fullmatch(r"[\w-]{20,}", token, re.ASCII):
        raise InputError("ONCOWALK_TOKEN takes 20 or more letters, digits, - and _.")
    return token


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((ip := _ip_address(host)) and ip.is_loopback)


@dataclass(frozen=True)
class Access:
    token: str = field(repr=False)
    host: str = "127.0.0.1"
    """What the server listens on."""
    public_url: str | None = None

    def __post_init__(self) -> None:
        if self.public_url and not self.public:
            raise InputError("--public-url takes an address such as https://lab.example, no path.")

    @property
    def public(self) -> Origin | None:
        return Origin.of(self.public_url or "")

    @property
    def cookie(self) -> tuple[str, str]:
        """Its name and value. Cookies ignore ports, so each token's has a name of its own."""
        name, value = (hmac.digest(self.token.encode(), it, "sha256") for it in (b"name", b"value"))
        return f"oncowalk-{name.hex()[:8]}", value.hex()

    def knows(self, host: str) -> bool:
        """A stranger's name may be pointed at this machine (DNS rebinding); a number cannot."""
        if is_loopback(host) or (self.public and host == self.public.host):
            return True
        if is_loopback(self.host):
            return False
        return bool(_ip_address(host)) or host in (self.host.lower(), socket.gethostname().lower())


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


class Gate:
    """ASGI middleware: nothing but the scripts and styles gets past it without the token."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] == "http":
            # Routes see the path undecoded, so that a name's %2F is not taken for a slash.
            scope = {**scope, "path": scope["raw_path"].decode("latin-1")}
            request = Request(scope)
            answer = self._refusal(request) or self._unsigned(request) or self._app
            await answer(scope, receive, with_headers)
        return None

    def _refusal(self, request: Request) -> Response | None:
        headers, access = request.headers, self._access
        own = Origin.of(f"http://{headers.get('host', '')}")
        if own is None or not access.knows(own.host):
            advice = "To use that name, start it with --public-url."
            return problem(request, 400, f"This service does not answer to that Host. {advice}")
        origins = (own, access.public or own)
        foreign = "origin" in headers and Origin.of(headers["origin"]) not in origins
        elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        if foreign or (elsewhere and not followed_link):
            return problem(request, 403, "This request has another site's Origin.")
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not length.isdigit() or int(length) > _LARGEST_BODY:
            return problem(request, 413, "A request needs a Content-Length, of at most 64 KB.")
        return None

    def _unsigned(self, request: Request) -> Response | None:
        access, path = self._access, request.scope["path"]
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        name, value = access.cookie
        linked = _same(request.query_params.get("token", ""), access.token)
        signed = _same(request.cookies.get(name, ""), value) or (
            scheme.lower() == "bearer" and _same(bearer.strip(), access.token)
        )
        if not (linked or signed or path.startswith(ASSETS)):
            message = "Open the link that `oncowalk serve` printed, or send its token as a bearer."
            return problem(request, 401, message, {"WWW-Authenticate": "Bearer"})
        if "token" not in request.query_params:
            return None
        rest = urlencode([it for it in request.query_params.multi_items() if it[0] != "token"])
        response = RedirectResponse("/" + path.lstrip("/\\") + (rest and f"?{rest}"), 303)
        if linked:
            secure = bool(access.public and access.public.scheme == "https")
            # Lax, since a colleague follows a link from mail or chat, which Strict would refuse.
            response.set_cookie(
                name, value, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax"
            )
        return response
