"""A Sphinx extension that finds in the code what no ``__all__`` lists, and tidies autodoc."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import stringify_annotation

import oncowalk

_ON_OTHER_PAGES = ("oncowalk.model", "oncowalk.ranking", "oncowalk.evaluation", "oncowalk.errors")


def modules(package: ModuleType) -> Iterator[ModuleType]:
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        # The service has no Python API, and FastAPI cannot be imported once autodoc has run.
        if not found.name.endswith("__main__") and not found.name.startswith("oncowalk.web."):
            yield import_module(found.name)


def readers() -> Iterator[str]:
    """The ``read_*`` functions of the modules and packages directly under ``loader``."""
    loader = import_module("oncowalk.loader")
    for module in modules(loader):
        if module.__name__.count(".") == 2:
            for name, function in inspect.getmembers(module, inspect.isfunction):
                if name.startswith("read_") and function.__module__.startswith(module.__name__):
                    yield f".. autofunction:: {module.__name__}.{name}"


def ranking() -> Iterator[str]:
    """Each method's and each numerical routine's module."""
    for package in ("methods", "numerics"):
        for module in modules(import_module(f"oncowalk.ranking.{package}")):
            title = module.__name__.removeprefix("oncowalk.ranking.")
            yield f".. rubric:: ``{title}``\n\n.. automodule:: {module.__name__}"


def results() -> Iterator[str]:
    """The classes that ``Workspace``'s methods return, and those that their fields hold."""
    classes = {
        f"{module.__name__}.{name}": member
        for module in modules(oncowalk)
        for name, member in inspect.getmembers(module, inspect.isclass)
        if member.__module__ == module.__name__ and member is not oncowalk.Workspace
    }
    annotations = [
        inspect.signature(method).return_annotation
        for name, method in inspect.getmembers(oncowalk.Workspace, callable)
        if not name.startswith("_")
    ]
    found = set()
    while annotations:
        for name in _named_in(annotations.pop(), classes) - found:
            if not name.startswith(_ON_OTHER_PAGES):
                found.add(name)
                fields = inspect.get_annotations(classes[name])
                annotations += [kind for field, kind in fields.items() if field[0] != "_"]
    for name in sorted(found, key=lambda name: classes[name].__name__):
        yield f".. autoclass:: {name}"


def _named_in(annotation: Any, classes: dict[str, type]) -> set[str]:
    """A quoted annotation, whose import only a type checker runs, gives just the class's name."""
    words = set(re.findall(r"[\w.]+", stringify_annotation(annotation)))
    return {name for name, each in classes.items() if {name, each.__name__} & words}


class Listing(SphinxDirective):
    """``.. listing:: readers``, ``ranking`` or ``results``."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        entries = list({it.__name__: it for it in (readers, ranking, results)}[self.arguments[0]]())
        if not entries:
            raise self.error(f"Found no {self.arguments[0]} in the code.")
        return self.parse_text_to_nodes("\n\n".join(entries))


def tidy_signature(*event: Any) -> tuple[str, str | None] | None:
    """Sphinx cannot parse a default such as ``<factory>``, and then links none of the types."""
    *_, parameters, result = event
    if not parameters:
        return None
    return re.sub(r"(?<== )<(?:[^<>]|<\w+>)*>", "...", parameters), result


def keep_colons(app: Sphinx, what: str, name: str, obj: Any, _: Any, lines: list[str]) -> None:
    """Napoleon would take what precedes a colon in a field's docstring for its type."""
    if what in ("attribute", "data", "property") and lines and lines[0]:
        lines[0] = f": {lines[0]}"


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", tidy_signature)
    app.connect("autodoc-process-docstring", keep_colons, priority=400)
    app.add_directive("listing", Listing)
