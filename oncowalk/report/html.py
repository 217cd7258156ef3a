"""A report as HTML: one file that needs nothing else and can fetch nothing, or a host's page."""

import base64
import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from oncowalk.outputs import require_target
from oncowalk.report.assets import ASSETS
from oncowalk.report.content import CohortReport, Report
from oncowalk.report.figures import Figures, cohort_figures, comparison_figures, title_of
from oncowalk.report.payload import cohort_payload, comparison_payload, encoded, gene_names, packed
from oncowalk.system import atomic_write


@dataclass(frozen=True)
class Host:
    """What a server adds to the pages. It sends the Content-Security-Policy itself."""

    assets: str
    """The address under which it serves ``ASSETS``, such as ``/assets/``."""
    header: str = ""
    """What the masthead holds in place of the brand. It is escaped, unless a macro made it."""
    gene_page: str = ""
    """The address of a gene's own page, with ``{}`` for its symbol."""
    cohort_page: str = ""
    """Likewise for a cohort. A report on several is then their comparison alone."""


@dataclass(frozen=True)
class _View:
    """One tab of the page: a cohort, or with None the comparison."""

    id: str
    cohort: CohortReport | None
    figures: Figures
    payload: str


@cache
def templates(*loaders: BaseLoader) -> Environment:
    """The report's templates, behind a host's own; those can extend ``layout.html``."""
    environment = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("oncowalk.report", "page")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["commas"] = "{:,}".format
    environment.filters["title_of"] = title_of
    environment.filters["packed"] = packed
    return environment


def require_html(path: str | os.PathLike[str]) -> Path:
    """Refuse, before any work is done, a path that ``write_report`` could not write."""
    return require_target(path, (".html", ".htm"))


def write_report(report: Report, path: str | os.PathLike[str]) -> None:
    """If anything fails, a file already at ``path`` stays as it was."""
    target = require_html(path)
    page = render_report(report)
    with atomic_write(target) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def render_report(report: Report, host: Host | None = None) -> str:
    """The page, with its scripts and styles inline unless a host serves them."""
    views = _views(report, host)
    inline = (
        {} if host else {it: ASSETS[it].text() for it in ("vega.js", "report.js", "report.css")}
    )
    return (templates().get_template("report.html")).render(
        report=report,
        host=host,
        views=views,
        shared=encoded({"names": gene_names(report) if views[-1].cohort else None}),
        inline=inline,
        policy=_policy([text for name, text in inline.items() if name.endswith(".js")]),
    )


def _views(report: Report, host: Host | None) -> list[_View]:
    views = []
    if len(report.cohorts) > 1:
        figures = comparison_figures(report)
        payload = encoded(comparison_payload(report, figures))
        views.append(_View("comparison", None, figures, payload))
        if host and host.cohort_page:
            return views
    for number, cohort in enumerate(report.cohorts, start=1):
        figures = cohort_figures(cohort)
        payload = encoded(cohort_payload(cohort, figures))
        views.append(_View(f"cohort{number}", cohort, figures, payload))
    return views


def _policy(scripts: Sequence[str]) -> str:
    """The Content-Security-Policy: only these very scripts run, and nothing is requested."""
    digests = [base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in scripts]
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
