"""``names``."""

import pandas as pd

from oncowalk.workspace.contents import Contents
from oncowalk.workspace.load.accounts import LISTED_OUTCOMES
from oncowalk.workspace.naming import pick

_NAME_COLUMNS = ["cohort", "load", "name", "outcome", "gene", "detail"]


def names_table(contents: Contents, load: str | None, cohort: str | None) -> pd.DataFrame:
    """The names in the loaded files that are not simply a gene's approved symbol or id."""
    sources = [source for source in contents.sources if source.naming]
    if cohort is not None:
        sources = [source for source in sources if source.cohort == contents.cohort(cohort)]
    if load is not None:
        name = pick("load", load, sorted({source.name for source in sources}), str)
        sources = [source for source in sources if source.name == name]
    rows = []
    for source in sources:
        manifest = contents.manifest(source)
        naming = contents.resolver.resolve(manifest.typed, manifest.ids)
        entries = set(zip(naming.typed, naming.outcome, naming.symbols, naming.detail, strict=True))
        listed = sorted((e for e in entries if e[1] in LISTED_OUTCOMES), key=lambda e: (e[1], e[0]))
        rows += [(source.cohort or "", source.title, *entry) for entry in listed]
    return pd.DataFrame(rows, columns=_NAME_COLUMNS)
