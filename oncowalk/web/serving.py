"""Listen, and run the application under uvicorn."""

import errno
import socket

import uvicorn

from oncowalk.errors import InputError
from oncowalk.web.access import Access
from oncowalk.web.app import application
from oncowalk.workspace.live.state import LiveWorkspace

DEFAULT_PORT = 8765


def listening(host: str, port: int | None) -> socket.socket:
    """With no port, the default one or, if that is taken, any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listening(host, 0)
        raise InputError(
            f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {error.strerror}.\n"
            "Give another --host or --port."
        ) from None


def link(access: Access, port: int) -> str:
    host = socket.gethostname() if access.host in ("0.0.0.0", "::") else access.host
    own = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    return f"{(access.public_url or own).rstrip('/')}/?token={access.token}"


def server_for(live: LiveWorkspace, access: Access) -> uvicorn.Server:
    """It logs no requests, since their addresses hold the token and patients' ids."""
    config = uvicorn.Config(
        application(live, access),
        access_log=False,
        log_level="warning",
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)
