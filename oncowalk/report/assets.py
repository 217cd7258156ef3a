"""The scripts, styles and figures' specifications, which a file holds and a host serves."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from oncowalk.figures import theme
from oncowalk.figures.specs import Spec
from oncowalk.report.vega import vega_script

_PAGE = files("oncowalk.report") / "page"
_COMPONENTS = ("elements.js", "figures.js", "table.js", "card.js")
_VIEWS = ("search.js", "ranking.js", "view.js", "address.js")


class Asset(NamedTuple):
    media_type: str
    text: Callable[[], str]


@cache
def specs() -> Mapping[str, Spec]:
    """Each figure's Vega or Vega-Lite specification, without its data."""
    found = (file for file in (_PAGE / "figures").iterdir() if file.name.endswith(".json"))
    return {
        file.name.removesuffix(".json"): json.loads(file.read_bytes())
        for file in sorted(found, key=lambda file: file.name)
    }


def _joined(*names: str) -> str:
    return "\n".join((_PAGE / name).read_text("utf-8") for name in names)


def _module(*names: str) -> str:
    constants = {"SPECS": specs(), "THEME": theme()}
    lines = (f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())
    return "".join(lines) + _joined(*names)


ASSETS = {
    "vega.js": Asset("text/javascript", vega_script),
    "components.js": Asset("text/javascript", lambda: _module(*_COMPONENTS)),
    "report.js": Asset("text/javascript", lambda: _module(*_COMPONENTS, *_VIEWS)),
    "report.css": Asset("text/css", lambda: _joined("report.css")),
}
"""``report.js`` runs a report's views. Other pages import what ``components.js`` exports."""
