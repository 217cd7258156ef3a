"""Write a report as one HTML file that needs nothing else and can fetch nothing."""

import base64
import hashlib
import json
import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from oncowalk.figures import theme
from oncowalk.outputs import require_target
from oncowalk.report.content import CohortReport, Report
from oncowalk.report.figures import Figures, cohort_figures, comparison_figures
from oncowalk.report.payload import cohort_payload, encoded, gene_names
from oncowalk.report.vega import vega_script
from oncowalk.system import atomic_write

_PAGE = files("oncowalk.report") / "page"
_SCRIPTS = ("elements.js", "figures.js", "card.js", "table.js", "views.js")


@dataclass(frozen=True)
class _View:
    """One tab of the page: a cohort, or with None the comparison."""

    id: str
    cohort: CohortReport | None
    figures: Figures
    payload: str


def require_html(path: str | os.PathLike[str]) -> Path:
    """Refuse, before any work is done, a path that ``write_report`` could not write."""
    return require_target(path, (".html", ".htm"))


def write_report(report: Report, path: str | os.PathLike[str]) -> None:
    """If anything fails, a file already at ``path`` stays as it was."""
    target = require_html(path)
    templates = Environment(
        loader=PackageLoader("oncowalk.report", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["commas"] = "{:,}".format
    scripts = [vega_script(), "\n".join((_PAGE / name).read_text("utf-8") for name in _SCRIPTS)]
    specs = {
        file.name.removesuffix(".json"): json.loads(file.read_bytes())
        for file in (_PAGE / "figures").iterdir()
        if file.name.endswith(".json")
    }
    page = templates.get_template("report.html").render(
        report=report,
        views=_views(report),
        shared=encoded({"specs": specs | {"theme": theme()}, "names": gene_names(report.cohorts)}),
        scripts=scripts,
        policy=_policy(scripts),
    )
    with atomic_write(target) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _views(report: Report) -> list[_View]:
    views = []
    if len(report.cohorts) > 1:
        figures = comparison_figures(report.cohorts)
        views.append(_View("comparison", None, figures, encoded({"figures": figures})))
    for number, cohort in enumerate(report.cohorts, start=1):
        figures = cohort_figures(cohort)
        payload = encoded(cohort_payload(cohort, figures))
        views.append(_View(f"cohort{number}", cohort, figures, payload))
    return views


def _policy(scripts: list[str]) -> str:
    """The Content-Security-Policy: only these very scripts run, and nothing is requested."""
    digests = [base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in scripts]
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
