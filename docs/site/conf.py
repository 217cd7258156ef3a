"""The manual as a site. Its source folder is the repository, so links work as they do on GitHub:

sphinx-build --fail-on-warning --conf-dir docs/site . build/docs
"""

import sys
from pathlib import Path

import oncowalk

sys.path.insert(0, str(Path(__file__).parent))

project = "oncowalk"
author = copyright = "The oncowalk contributors"
release = oncowalk.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "pages", "reference"]
root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "docs/site/api/*.rst"]
exclude_patterns = [".*", "build"]

myst_heading_anchors = 4
myst_enable_extensions = ["strikethrough"]
smartquotes = False
default_role = "literal"
suppress_warnings = ["misc.highlighting_failure"]  # Pygments knows only part of Cypher.

autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
napoleon_google_docstring = False
napoleon_attr_annotations = False
add_module_names = False
python_use_unqualified_type_names = True
maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"oncowalk {release}"
html_copy_source = False
html_show_search_summary = False  # A site opened from disk may not fetch its own pages.
html_math_renderer = "text"
