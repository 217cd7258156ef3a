"""A Sphinx extension that makes a site of the Markdown pages, with nothing to fetch from a CDN."""

import re
import shutil
from html import escape
from pathlib import Path

from docutils import nodes
from pygments.lexers.special import TextLexer
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

_API = "docs/site/api/"
_API_ORDER = ("workspace", "results", "errors", "model", "readers", "ranking")


def add_contents(app: Sphinx, page: str, source: list[str]) -> None:
    """List the pages in the order of the README's table, then any that it does not name."""
    if page != app.config.root_doc:
        return
    rows = "\n".join(line for line in source[0].splitlines() if line.startswith("|"))
    listed = re.findall(r"\]\(([^):#]+)\.md[#)]", rows)
    reference = [f"{_API}{name}" for name in _API_ORDER]
    reference += sorted(name for name in app.env.found_docs if name.startswith(_API))
    manual = [*listed, *sorted(app.env.found_docs - {page, *reference})]
    for caption, names in (("Manual", manual), ("API reference", reference)):
        entries = "\n".join(dict.fromkeys(names))
        source[0] += f"\n\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"


def add_index(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        shutil.copyfile(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def equation_as_text(writer: HTML5Translator, node: nodes.Element) -> None:
    tag = "pre" if isinstance(node, nodes.math_block) else "code"
    writer.body.append(f"<{tag}>{escape(node.astext())}</{tag}>")
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_lexer("mermaid", TextLexer)
    app.add_html_math_renderer("text", (equation_as_text, None), (equation_as_text, None))
    app.connect("source-read", add_contents)
    app.connect("build-finished", add_index)
