"""The report's components, for the service, which reaches the layers only through the workspace."""

from oncowalk.report.assets import ASSETS
from oncowalk.report.cells import json_of, values_of
from oncowalk.report.html import Host, render_report, templates
from oncowalk.report.payload import packed

__all__ = ["ASSETS", "Host", "json_of", "packed", "render_report", "templates", "values_of"]
