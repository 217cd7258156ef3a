"""Users' names as parts of property names."""

import re
import unicodedata


def words_of(name: str) -> list[str]:
    """A name's words in lower case: "HPV+" has ``hpv`` and ``pos``."""
    text = unicodedata.normalize("NFKC", name).lower().replace("+", "_pos_")
    text = re.sub(r"(?<=\w)[-−](?!\w)", "_neg_", text)
    if text.isascii():
        return re.findall("[a-z0-9]+", text)
    return "".join(c if c.isalnum() and f"a{c}".isidentifier() else " " for c in text).split()


def identifier(slug: str) -> str:
    """Words joined by underscores, made fit to stand in Cypher without backticks."""
    return slug if slug.isidentifier() else f"_{slug}"
