"""``query``, ``browse`` and ``export``."""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.workspace.api.base import File, Hosted, path_of
from oncowalk.workspace.holdings import Holdings

if TYPE_CHECKING:
    from oncowalk.report.graphml import Graph
    from oncowalk.workspace.asking import Answer
    from oncowalk.workspace.browsing import BrowserLink

TIMEOUT = 120.0


class Querying(Hosted):
    def query(
        self,
        cypher: str,
        parameters: Mapping[str, object] | None = None,
        *,
        write: bool = False,
        timeout: float | None = TIMEOUT,
    ) -> pd.DataFrame:
        """The rows of some Cypher, or of the saved query of that name.

        It can change nothing without ``write``, and is stopped after ``timeout`` seconds (0 or
        None: never). A label or property that the database lacks gives a warning.
        ``attrs["notes"]`` holds all such remarks, and ``attrs["changes"]`` what a write did.
        """
        answer = self.query_stream(cypher, parameters, write=write, timeout=timeout)
        (table,) = answer.frames(None)
        for hint in answer.hints:
            warnings.warn(hint, stacklevel=2)
        table.attrs = {"notes": answer.notes, "changes": answer.outcome.changes}
        return table

    def query_stream(
        self,
        cypher: str,
        parameters: Mapping[str, object] | None = None,
        *,
        write: bool = False,
        timeout: float | None = TIMEOUT,
    ) -> "Answer":
        """As ``query``, for a large result: iterate to run it, 10,000 rows to a DataFrame."""
        from oncowalk.queries.adhoc.execution import Limits
        from oncowalk.queries.adhoc.library import question_for
        from oncowalk.workspace.asking import Answer, Binding

        limits = Limits(write, timeout or 0)
        binding = Binding(question_for(cypher), parameters or {})
        binding.require_complete()
        return Answer(self._database(), binding, limits)

    @staticmethod
    def saved_queries() -> pd.DataFrame:
        """A row for each saved query: its name, what it answers, and its parameters."""
        from oncowalk.queries.adhoc.library import saved_questions

        rows = [
            (name, question.summary, " ".join(it.usage for it in question.parameters))
            for name, question in saved_questions().items()
        ]
        return pd.DataFrame(rows, columns=["name", "summary", "parameters"])

    def saved_cypher(self, name: str, parameters: Mapping[str, object] | None = None) -> str:
        """A saved query's file; given parameters, Cypher that runs as it is in any client."""
        from oncowalk.queries.adhoc.library import question_for
        from oncowalk.queries.adhoc.parameters import with_literals
        from oncowalk.workspace.asking import Binding

        question = question_for(name)
        if question.name is None:
            raise InputError("--print takes a saved query's name; see `oncowalk query --list`.")
        binding = Binding(question, parameters or {})
        if parameters:
            binding.require_complete()
            with self._database().reading() as connection:
                binding.resolve(connection)
        elif binding.missing:
            return question.cypher
        return with_literals(question.cypher, binding.values)

    def browse(
        self, cohort: str | None = None, method: str | None = None, *, subtype: str | None = None
    ) -> "BrowserLink":
        """Neo4j Browser's address, with a query for a ranking's best genes. This opens nothing."""
        from oncowalk.workspace.browsing import browser_link

        with self._database().reading() as connection:
            return browser_link(Holdings(connection), self._host.status(), cohort, method, subtype)

    def export(
        self,
        cohort: str,
        output: File,
        method: str | None = None,
        *,
        top: int | None = None,
        subtype: str | None = None,
    ) -> "Graph":
        """Write a ranking's genes, or its ``top`` best, and the edges among them as GraphML.

        The result's ``nodes`` and ``edges`` are DataFrames of what was written.
        """
        from oncowalk.report.graphml import require_graphml, write_graphml
        from oncowalk.workspace.exporting import ranked_graph

        require_graphml(path := path_of(output))
        if top is not None and top < 1:
            raise InputError(f"--top takes a whole number from 1, not {top}.")
        database = self._database()
        with database.reading() as connection:
            graph = ranked_graph(database, Holdings(connection), cohort, method, subtype, top)
        write_graphml(graph, path)
        return graph
