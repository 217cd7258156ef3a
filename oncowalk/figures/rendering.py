"""Render a Vega or Vega-Lite specification as PDF, PNG or SVG, with no browser and no network."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from oncowalk.outputs import require_target, xml_characters
from oncowalk.system import atomic_write

FIGURE_EXTENSIONS = (".pdf", ".png", ".svg")
_PAGE_POINTS = 7.2 * 72
_POINTS_PER_PIXEL = 0.65  # The theme's 12-pixel labels come out at about 8 points.
_SIZE = re.compile(r' width="([\d.]+)" height="([\d.]+)"')


def theme() -> dict[str, Any]:
    """The fonts, colours and axes of every figure, as a Vega or Vega-Lite ``config``."""
    return json.loads((files("oncowalk.figures") / "theme.json").read_bytes())


def save_figure(spec: Mapping[str, Any], *paths: str | os.PathLike[str]) -> None:
    """Draw a figure once, in oncowalk's theme, and write it to each path.

    A figure of 800 pixels fills a journal page's width, 7.2 inches; a wider one is shrunk to fit.

    Parameters
    ----------
    spec
        A Vega or Vega-Lite specification, as its ``$schema`` says, with its data inline.
    *paths
        Files ending in ``.pdf``, ``.png`` (300 dots per inch) or ``.svg``. Each is replaced only
        once the new one is whole.

    Raises
    ------
    InputError
        If a path has another extension or cannot be written. No file is then written.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> spec = {
    ...     "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
    ...     "data": {"values": [{"gene": "TP53", "patients": 12}]},
    ...     "mark": "bar",
    ...     "encoding": {"y": {"field": "gene"}, "x": {"field": "patients", "aggregate": "sum"}},
    ... }
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_figure(spec, f"{folder}/genes.svg")
    ...     ">TP53</text>" in pathlib.Path(folder, "genes.svg").read_text("utf-8")
    True
    """
    Figure((spec,)).save(*paths)


@dataclass(frozen=True, repr=False)
class Figure:
    """A figure that a notebook shows, and that can be saved."""

    specs: tuple[Mapping[str, Any], ...]
    """Vega or Vega-Lite specifications with their data inline, drawn one below another."""

    def svg(self) -> str:
        """The figure in oncowalk's theme, at its size on a screen."""
        return _stacked([_drawn(spec) for spec in self.specs])

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write it to files ending in ``.pdf``, ``.png`` (300 dots per inch) or ``.svg``."""
        targets = [require_target(path, FIGURE_EXTENSIONS) for path in paths]
        svg = self.svg()
        for target in targets:
            with atomic_write(target) as draft:
                draft.write_bytes(_encoded(svg, target.suffix.lower()))

    def _repr_svg_(self) -> str:
        return self.svg()


def _stacked(drawings: list[str]) -> str:
    if len(drawings) == 1:
        return drawings[0]
    parts, width, height = [], 0.0, 0.0
    for number, svg in enumerate(drawings):
        own_ids = re.sub(r'( id="|"url\(#)', rf"\1part{number}-", svg)
        parts.append(f'<g transform="translate(0,{height:g})">{own_ids}</g>')
        own_width, own_height = map(float, _SIZE.findall(svg)[0])
        width, height = max(width, own_width), height + own_height
    size = f'width="{width:g}" height="{height:g}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:g} {height:g}">'
        f'<rect {size} fill="white"/>{"".join(parts)}</svg>'
    )


def _drawn(spec: Mapping[str, Any]) -> str:
    import vl_convert

    lite = "vega-lite" in spec.get("$schema", "")
    render = vl_convert.vegalite_to_svg if lite else vl_convert.vega_to_svg
    # The theme fits a figure to a web page's column; in a file, the canvas grows to hold it.
    themed = {"autosize": "pad", **spec, "config": theme() | spec.get("config", {})}
    return render(_printable(themed), allowed_base_urls=[])


def _printable(value: Any) -> Any:
    """vl-convert aborts the whole process when it measures text that XML cannot hold."""
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item) for item in value]
    return xml_characters(value) if isinstance(value, str) else value


def _at_print_size(svg: str, unit: str = "") -> str:
    """The converters take a length without a unit for points; other programs need "pt"."""

    def resized(size: re.Match[str]) -> str:
        width, height = map(float, size.groups())
        scale = min(_POINTS_PER_PIXEL, _PAGE_POINTS / width)
        return f' width="{width * scale:g}{unit}" height="{height * scale:g}{unit}"'

    return _SIZE.sub(resized, svg, count=1)


def _encoded(svg: str, extension: str) -> bytes:
    import vl_convert

    if extension == ".svg":
        return _at_print_size(svg, "pt").encode()
    if extension == ".pdf":
        return vl_convert.svg_to_pdf(_at_print_size(svg))
    return vl_convert.svg_to_png(_at_print_size(svg), ppi=300)
