"""A chart's figure, read back from its SVG."""

import re
from types import SimpleNamespace
from xml.etree import ElementTree

from oncowalk.evaluation import Evaluation


def save(chart, *paths):
    Evaluation(chart.data, chart.data, chart).save_figure(*paths)


def drawn(chart, folder):
    """``curves`` has the vertices of each line, in pixels from its panel's top left corner."""
    save(chart, folder / "drawn.svg")
    root = ElementTree.parse(folder / "drawn.svg").getroot()

    def marks(name):
        groups = root.iterfind(".//{*}g[@class]")
        return [mark for group in groups if name in group.get("class").split() for mark in group]

    def vertices(path):
        pairs = re.findall(r"[ML]([^,]+),([^MLZ]+)", path.get("d", ""))
        return [(float(x), float(y)) for x, y in pairs]

    return SimpleNamespace(
        root=root,
        texts=[" ".join(text.itertext()) for text in root.iterfind(".//{*}text")],
        curves=[vertices(path) for path in marks("curve")],
        markers=marks("marker"),
    )
