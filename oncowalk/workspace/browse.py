"""The address that opens Neo4j Browser on a workspace, with a first query typed in."""

import os
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from oncowalk.errors import InputError, ServerError
from oncowalk.queries.statements import statement
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.runs import Run
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.hosting import ServerStatus
from oncowalk.workspace.lookup import run_labelled, staleness, stored_run
from oncowalk.workspace.requests import BrowseRequest

_USUAL_PORTS = {"http": "7474", "https": "7473"}


@dataclass(frozen=True)
class BrowserLink:
    url: str
    """It names the server and the user, and never holds the password."""
    cypher: str
    instructions: str


def browser_link(contents: Contents, server: ServerStatus, request: BrowseRequest) -> BrowserLink:
    connection = contents.connection
    if (run := _chosen(contents, request.cohort, request.method, request.subtype)) is None:
        cypher, shown = statement("browse.unranked"), "a few genes; nothing is ranked yet"
    else:
        cypher = statement("browse.ranked").replace("[$rank]", f".{run.rank_property}")
        shown = f"the top genes of {' / '.join(filter(None, (run.cohort, run.subtype, run.label)))}"
    bolt, user = urlsplit(connection.place), connection.address.username
    if (database := connection.address.database) not in (None, "neo4j"):
        cypher = f"USE `{database}`\n{cypher}"
    dbms = f"{bolt.scheme}://{quote(user, safe='')}@{bolt.netloc}"
    query = urlencode({"dbms": dbms, "cmd": "edit", "arg": cypher}, quote_via=quote)
    password = f"the file {server.password_file}" if server.managed else "NEO4J_PASSWORD"
    lines = [
        f"Sign in as {user}, with the password in {password}.",
        f"Then press the blue arrow beside the query to draw {shown}.",
    ]
    if not server.managed:
        lines += ["If that server's Browser is elsewhere, paste this into it:", cypher]
    if run is not None and run.stale:
        lines.append(staleness(run))
    page = server.browser or _external_page(connection)
    return BrowserLink(f"{page}?{query}", cypher, "\n".join(lines))


def _chosen(
    contents: Contents, cohort: str | None, method: str | None, subtype: str | None
) -> Run | None:
    if cohort is not None:
        return stored_run(contents, cohort, method, subtype)
    if subtype is not None:
        raise InputError("Name the cohort that --subtype belongs to.")
    if not contents.runs and method is None:
        return None
    newest_first = sorted(contents.runs, key=lambda run: run.created, reverse=True)
    last = run_labelled(newest_first, method, "The workspace")
    return stored_run(contents, last.cohort, method, last.subtype)


def _external_page(connection: Connection) -> str:
    """ONCOWALK_HTTP_PORT is where docker-compose.yml publishes Browser; else the server knows."""
    bolt = urlsplit(connection.place)
    scheme = "https" if "+s" in bolt.scheme else "http"
    port = _USUAL_PORTS[scheme]
    with suppress(ServerError):  # Only an administrator may read the settings.
        for row in connection.run("browse.setting", name=f"server.{scheme}.listen_address"):
            port = row["value"].rpartition(":")[2]
    host = f"[{bolt.hostname}]" if ":" in (bolt.hostname or "") else bolt.hostname
    return f"{scheme}://{host}:{os.environ.get('ONCOWALK_HTTP_PORT') or port}/browser/"
