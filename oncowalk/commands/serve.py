"""``serve``."""

from contextlib import suppress

from oncowalk.commands.options import from_request
from oncowalk.commands.terminal import say, workspace
from oncowalk.workspace.requests import ServeRequest


@from_request
def command(request: ServeRequest) -> None:
    from oncowalk.web.access import Access, chosen_token, is_loopback
    from oncowalk.web.serving import link, listening, server_for
    from oncowalk.workspace.live.warming import warming

    access = Access(chosen_token(), request.host, request.public_url)
    with listening(request.host, request.port) as listener, workspace() as opened:
        server = server_for(live := opened.live(request), access)
        say("Serving this workspace, read-only, until Ctrl-C. Anyone with this link can read it:")
        print(link(access, listener.getsockname()[1]), flush=True)
        if not (is_loopback(request.host) or request.public_url):
            say("Warning: other machines reach it unencrypted; docs/service.md shows a TLS proxy.")
        with suppress(KeyboardInterrupt), warming(live):
            server.run([listener])
