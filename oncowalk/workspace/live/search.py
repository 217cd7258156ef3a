"""Find genes by any of their names, one or a pasted list, and cohorts by theirs."""

import re
from collections.abc import Iterator

import pandas as pd

from oncowalk.model import names
from oncowalk.queries.adhoc.values import frame_of
from oncowalk.workspace.live.calls import driver_in, leading_runs
from oncowalk.workspace.live.state import Snapshot
from oncowalk.workspace.live.view import View
from oncowalk.workspace.naming import folded, listing

_MOST = 200


def search_view(snapshot: Snapshot, text: str) -> View:
    """``about["gene"]`` is the typed name, if it stands for one gene and nothing else."""
    contents, text = snapshot.contents, text.strip()
    known = snapshot.kept("genes", lambda: _genes(snapshot))
    words = [text] if text in known.index else re.split(r"[\s,;\"']+", text)
    words = list(dict.fromkeys(filter(None, words)))
    naming = contents.resolver.resolve(names(words))
    found, notes, unknown = dict[str, str](), [], []
    for word, symbol, outcome, detail in zip(
        words, naming.symbols, naming.outcome, naming.detail, strict=True
    ):
        if outcome == "ambiguous":  # A file that used the name has left a node of that name too.
            notes.append(f"{word} is ambiguous ({detail}).")
            meant = filter(known.index.__contains__, [*re.split(r"[\s,;]+", detail), word])
            found |= {it: f"may be {word}" for it in meant if it not in found}
        elif gene := next((it for it in (word, symbol) if it in known.index), None):
            same = gene.upper() == word.upper()
            found.setdefault(gene, "symbol" if same else f"{word}: {detail or outcome}")
        elif outcome in ("unknown", "unchecked"):
            unknown.append(word)
        else:
            notes.append(f"{word} is the gene {symbol}, but nothing that is loaded mentions it.")
    subjects = sorted({*contents.cohorts, *leading_runs(contents)})
    cohorts = [name for name in subjects if text and folded(text) in folded(name)]
    exact = len(words) == len(found) == 1 and not notes and not cohorts
    similar = dict(_similar(known, text)) if text and not exact else {}
    if unknown and (found or not (similar or cohorts)):
        notes.append(f"No gene is called {listing(unknown)}.")
    found |= {gene: why for gene, why in list(similar.items())[:_MOST] if gene not in found}
    notes += [f"Only the first {_MOST} of {len(similar):,} are listed."] * (len(similar) > _MOST)
    drivers = driver_in(snapshot)
    rows = [(gene, known[gene], drivers.get(gene, []), why) for gene, why in found.items()]
    tables = {
        "genes": frame_of(["gene", "name", "driver_in", "matched"], rows),
        "cohorts": frame_of(["cohort"], [(name,) for name in cohorts]),
    }
    return View(
        {"title": "Search", "text": text, "gene": words[0] if exact else None}, tables, notes
    )


def _genes(snapshot: Snapshot) -> pd.Series:
    """The full name of each gene in the graph."""
    symbols = sorted(snapshot.contents.connection.run("live.symbols")[0]["symbols"])
    catalog = snapshot.contents.catalog
    full = dict(zip(catalog.genes, catalog.name, strict=True)) if catalog else {}
    return pd.Series([full.get(it, "") for it in symbols], pd.Index(symbols, "str"), dtype="str")


def _similar(known: pd.Series, text: str) -> Iterator[tuple[str, str]]:
    starting = known.index.str.upper().str.startswith(text.upper())
    yield from ((gene, "start of its symbol") for gene in known.index[starting])
    named = known.str.contains(text, case=False, regex=False) & ~starting
    yield from ((gene, "part of its name") for gene in known.index[named])
