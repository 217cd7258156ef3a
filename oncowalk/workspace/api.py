"""``Workspace``: a method for each command. Each imports its command's work when first called."""

import os
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from oncowalk.model import Address, Progress, no_progress
from oncowalk.queries.store.database import Database
from oncowalk.workspace import edits, requests
from oncowalk.workspace.hosting import Host, ServerStatus
from oncowalk.workspace.inputs import LoadSpec, load_specs
from oncowalk.workspace.load.accounts import ChangeResult
from oncowalk.workspace.naming import checked_name
from oncowalk.workspace.requests.methods import takes

if TYPE_CHECKING:
    from oncowalk.evaluation import Evaluation
    from oncowalk.loader.fetch import Fetched
    from oncowalk.report.graphml import Graph
    from oncowalk.report.notebook import ReportFigures
    from oncowalk.workspace.analyze import AnalysisResult
    from oncowalk.workspace.browse import BrowserLink
    from oncowalk.workspace.demo import Demo
    from oncowalk.workspace.explain.explanation import Explanation
    from oncowalk.workspace.live.state import LiveWorkspace
    from oncowalk.workspace.load.loads import LoadRequest
    from oncowalk.workspace.qc.report import QualityReport
    from oncowalk.workspace.query.answer import Answer
    from oncowalk.workspace.rank.ranker import RankResult
    from oncowalk.workspace.run.runner import StudyResult

OnLoaded = Callable[[ChangeResult], None] | None


class Workspace:
    """One database of networks, cohorts and rankings, with a method for each CLI command.

    Nothing starts until a method needs the database. Each kind of input has a method such as
    ``load_network``, which takes a path, a DataFrame or a list.

    Parameters
    ----------
    home
        The folder of a managed server. With neither this nor ``address``, the variables
        ``NEO4J_URI`` and ``ONCOWALK_HOME`` decide, as for the CLI.
    address
        Another Neo4j server to use.
    progress
        Called with a task's description, the units done and the units in all (0 if unknown).

    Examples
    --------
    >>> with Workspace() as workspace:
    ...     _ = workspace.load_network([("MET", "HGF"), ("MET", "GRB2"), ("GRB2", "SOS1")])
    ...     _ = workspace.load_seeds(["MET"], "MINE")
    ...     workspace.rank("MINE", "rwr")["gene"].tolist()
    ['MET', 'GRB2', 'HGF', 'SOS1']
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        address: Address | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self._host = Host(None if home is None else Path(home).expanduser(), address, progress)
        self._progress = progress

    def _database(self) -> Database:
        return self._host.database()

    def close(self) -> None:
        """Close the connection; a managed server keeps running."""
        self._host.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def load(self, request: "LoadRequest") -> ChangeResult:
        """What each ``load_…`` method does, given its request."""
        from oncowalk.workspace.load.loading import load_files
        from oncowalk.workspace.load.loads import loads_of

        loads = loads_of(request)
        return load_files(self._database(), loads)

    if TYPE_CHECKING:

        def __getattr__(self, load_method: str) -> Callable[..., ChangeResult]: ...

    @takes(requests.RemoveRequest)
    def remove(
        self, request: requests.RemoveRequest, *, confirm: Callable[[list[str]], None] | None = None
    ) -> ChangeResult:
        """Remove a cohort, a study, scores or loads. What you added in Cypher stays.

        Parameters
        ----------
        confirm
            Is shown a line for each thing that would go, and raises to keep them.
        """
        from oncowalk.workspace.remove import remove

        return remove(self._database(), request, confirm)

    def status(self) -> pd.DataFrame:
        """A row for each load, each result computed from loads, and each stored ranking."""
        from oncowalk.workspace.status import status_table

        return edits.read(self._database(), None, status_table)

    @takes(requests.NamesRequest)
    def names(self, request: requests.NamesRequest) -> pd.DataFrame:
        """The renamed, ambiguous and unknown gene names in the loaded files."""
        from oncowalk.workspace.names import names_table

        table = partial(names_table, load=request.load, cohort=request.cohort)
        return edits.read(self._database(), [], table)

    @takes(requests.QcRequest)
    def qc(self, request: requests.QcRequest) -> "QualityReport":
        """Check a cohort's calls; see the result's ``findings``, ``tumors`` and ``sites``."""
        from oncowalk.workspace.qc.report import quality_report

        report = partial(quality_report, request.cohort)
        return edits.read(self._database(), [request.cohort], report)

    @takes(requests.RankRequest)
    def rank(self, request: requests.RankRequest) -> pd.DataFrame:
        """Rank the cohorts' genes, and write the scores back.

        Returns
        -------
        pandas.DataFrame
            Every ranked gene, best first. ``attrs["runs"]`` holds what each ranking used.
        """
        return self.rank_result(request).with_attrs()

    @takes(requests.RankRequest)
    def rank_result(self, request: requests.RankRequest) -> "RankResult":
        """As ``rank``, with each ranking's record and table as typed values."""
        from oncowalk.workspace.rank.command import checked, rank_cohorts

        request = checked(request)
        return rank_cohorts(self._database(), request)

    @takes(requests.AnalyzeRequest)
    def analyze(self, request: requests.AnalyzeRequest) -> "AnalysisResult":
        """Run an analysis that is not a ranking, and store it; see its ``table`` and ``figure``."""
        from oncowalk.workspace.analyze import analyze, check

        check(request)
        return analyze(self._database(), [request])

    @takes(requests.RunRequest)
    def run(self, request: requests.RunRequest, *, on_loaded: OnLoaded = None) -> pd.DataFrame:
        """Load what changed in a study file, then rank and analyse what is out of date.

        Parameters
        ----------
        on_loaded
            Is given the account of the loads before the ranking starts.

        Returns
        -------
        pandas.DataFrame
            As from ``rank``, with the account in ``attrs["loads"]``.
        """
        return self.run_result(request, on_loaded=on_loaded).with_attrs()

    @takes(requests.RunRequest)
    def run_result(
        self, request: requests.RunRequest, *, on_loaded: OnLoaded = None
    ) -> "StudyResult":
        """As ``run``, with the loads, rankings and analyses as typed values."""
        from oncowalk.workspace.run.runner import run_study
        from oncowalk.workspace.run.study import read_study

        study = read_study(request.study)
        return run_study(self._database(), study, on_loaded)

    @staticmethod
    def methods() -> pd.DataFrame:
        """A row for each method: what it does and needs, its options and its citation."""
        from oncowalk.workspace.methods import methods_table

        return methods_table()

    @takes(requests.ExplainRequest)
    def explain(self, request: requests.ExplainRequest) -> "Explanation":
        """The evidence for one gene, and its rank under every stored method."""
        from oncowalk.workspace.explain.evidence import explain

        return edits.read(self._database(), [request.cohort], partial(explain, request=request))

    @takes(requests.EvaluateRequest)
    def evaluate(self, request: requests.EvaluateRequest) -> "Evaluation":
        """Measure methods by a protocol, whose own settings go in ``options`` too."""
        from oncowalk.workspace.evaluate import evaluate

        return evaluate(self._database, request)

    @takes(requests.QueryRequest)
    def query(self, request: requests.QueryRequest) -> pd.DataFrame:
        """The rows of some Cypher, or of a saved query. A doubtful name in it gives a warning.

        Returns
        -------
        pandas.DataFrame
            ``attrs["notes"]`` holds all the remarks, and ``attrs["changes"]`` what a write did.
        """
        answer = self.query_stream(request)
        (table,) = answer.frames(None)
        for hint in answer.hints:
            warnings.warn(hint, stacklevel=3)
        table.attrs = {"notes": answer.notes, "changes": answer.outcome.changes}
        return table

    @takes(requests.QueryRequest)
    def query_stream(self, request: requests.QueryRequest) -> "Answer":
        """As ``query``, for a large result: iterate to run it, 10,000 rows to a DataFrame."""
        from oncowalk.workspace.query.answer import answer_to

        return answer_to(request, self._database)

    @staticmethod
    def saved_queries() -> pd.DataFrame:
        """A row for each saved query: its name, what it answers, and its parameters."""
        from oncowalk.workspace.query.saved import saved_table

        return saved_table()

    def saved_cypher(self, name: str, parameters: Mapping[str, object] | None = None) -> str:
        """A saved query's file; given parameters, Cypher that runs as it is in any client."""
        from oncowalk.workspace.query.saved import saved_text

        return saved_text(name, parameters or {}, self._database)

    @takes(requests.BrowseRequest)
    def browse(self, request: requests.BrowseRequest) -> "BrowserLink":
        """Neo4j Browser's address, with a query for a ranking's best genes. This opens nothing."""
        from oncowalk.workspace.browse import browser_link

        database = self._database()
        link = partial(browser_link, server=self._host.status(), request=request)
        return edits.read(database, [request.cohort] if request.cohort else None, link)

    @takes(requests.ExportRequest)
    def export(self, request: requests.ExportRequest) -> "Graph":
        """Write a ranking's genes and the edges among them as GraphML, and return them."""
        from oncowalk.report.graphml import require_graphml, write_graphml
        from oncowalk.workspace.export import ranked_graph

        require_graphml(request.output)
        graph = edits.read(
            self._database(), [request.cohort], partial(ranked_graph, request=request)
        )
        write_graphml(graph, request.output)
        return graph

    @takes(requests.ReportRequest)
    def report(self, request: requests.ReportRequest) -> Path:
        """Write the stored rankings as one HTML file, which works offline and names no patient."""
        from oncowalk.report.html import require_html
        from oncowalk.workspace.report.gather import write

        require_html(request.output)
        return write(self._database(), request)

    @takes(requests.FiguresRequest)
    def figures(self, request: requests.FiguresRequest) -> "ReportFigures":
        """The report's figures by name, for a notebook: of one cohort, or comparing several."""
        from oncowalk.report.notebook import report_figures
        from oncowalk.workspace.report.gather import gathered

        return report_figures(gathered(self._database(), request))

    @takes(requests.FetchRequest)
    def fetch(self, request: requests.FetchRequest) -> "Fetched":
        """Download public data with a study file; ``run`` takes the result. Needs no database."""
        from oncowalk.loader.fetch import fetch

        cohort = None if request.cohort is None else checked_name("cohort", request.cohort)
        wanted = (request.what, request.id, request.to)
        refresh, no_atlas = request.refresh, request.no_atlas
        return fetch(
            *wanted, cohort=cohort, refresh=refresh, no_atlas=no_atlas, progress=self._progress
        )

    @takes(requests.DemoRequest)
    def demo(self, request: requests.DemoRequest, *, on_loaded: OnLoaded = None) -> "Demo":
        """Write a simulated study into a folder, run it as cohort DEMO, and report on it."""
        from oncowalk.workspace.demo import run_demo

        return run_demo(self._database(), request.to, on_loaded)

    @takes(requests.ServeRequest)
    def live(self, request: requests.ServeRequest) -> "LiveWorkspace":
        """What ``serve`` reads from its many threads. Use this workspace for nothing else."""
        from oncowalk.workspace.live.state import LiveWorkspace

        return LiveWorkspace(
            self._host, hide_ids=request.hide_ids, query_seconds=request.query_seconds
        )

    @takes(requests.StartRequest)
    def db_start(self, request: requests.StartRequest) -> ServerStatus:
        """Start the managed server."""
        return self._host.start(request.bolt_port, request.http_port, request.accept_loss)

    def db_stop(self) -> bool:
        """Stop the managed server; whether it was running."""
        return self._host.stop()

    def db_status(self) -> ServerStatus:
        """Whether the server is up, and where. This starts nothing."""
        return self._host.status()

    @takes(requests.BackupRequest)
    def db_backup(self, request: requests.BackupRequest) -> None:
        """Write the whole database to one file. The server stops meanwhile."""
        self._host.backup(request.file)

    @takes(requests.BackupRequest)
    def db_restore(
        self, request: requests.BackupRequest, *, confirm: Callable[[], None] = lambda: None
    ) -> None:
        """Replace the whole database with a backup, once that has opened on a server of its own.

        Parameters
        ----------
        confirm
            Is called first if there is a database to replace, and raises to keep it.
        """
        self._host.restore(request.file, confirm)


class _LoadMethod:
    """``Workspace.load_KIND``, made on first use, since that takes importing the kind's reader."""

    def __init__(self, spec: LoadSpec) -> None:
        self._spec = spec

    def __get__(self, workspace: Workspace | None, owner: type) -> Any:
        return self._function.__get__(workspace, owner)

    @cached_property
    def _function(self) -> Any:
        from oncowalk.workspace.load.loads import load_request

        def load(self: Workspace, request: "LoadRequest") -> ChangeResult:
            return self.load(request)

        request = load_request(self._spec)
        load.__name__ = f"load_{self._spec.key}"
        load.__qualname__ = f"Workspace.{load.__name__}"
        load.__doc__ = (
            f"Load: {request.__doc__}\n\nA DataFrame or a list serves in place of a file."
        )
        return takes(request)(load)


for _spec in load_specs().values():
    setattr(Workspace, f"load_{_spec.key}", _LoadMethod(_spec))
