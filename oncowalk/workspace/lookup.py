"""Find the ranking, gene, patient or GO term that a user means, or say that there is none."""

from collections.abc import Sequence

from oncowalk.errors import MissingDataError
from oncowalk.model import names
from oncowalk.queries.store.runs import Run
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.naming import folded, listing, slug


def run_labelled(runs: Sequence[Run], method: str | None, place: str) -> Run:
    """The first of ``runs`` with that label, or else of that method; with None, the first."""
    for name in ("label", "method"):
        for run in runs:
            if method is None or slug(getattr(run, name)) == slug(method):
                return run
    known = f"choose from {listing(run.label for run in runs)}, or" if runs else "first"
    raise MissingDataError(
        f"{place} has no stored ranking{f' {method!r}' if method else ''}; "
        f"{known} make one with `oncowalk rank`."
    )


def stored_run(contents: Contents, cohort: str, method: str | None, subtype: str | None) -> Run:
    cohort = contents.cohort(cohort)
    return run_labelled(contents.runs_of(cohort, subtype), method, cohort)


def staleness(run: Run) -> str:
    return (
        f"The {run.label} ranking of {run.cohort} is stale: its inputs have changed since. "
        "Rank it again."
    )


def gene_named(contents: Contents, typed: str) -> str:
    """The symbol of a gene in the graph, given in any letter case, as an old symbol or as an id."""

    def exists(symbol: str) -> bool:
        return bool(contents.connection.run("nodes.existing_genes", keys=[symbol])[0]["symbols"])

    if exists(typed):
        return typed
    naming = contents.resolver.resolve(names([typed]))
    if exists(symbol := str(naming.symbols[0])):
        return symbol
    if naming.outcome[0] == "ambiguous":
        raise MissingDataError(f"{typed!r} is ambiguous ({naming.detail[0]}); give one symbol.")
    raise MissingDataError(f"Nothing that is loaded mentions the gene {typed!r}; check its name.")


def patient_named(contents: Contents, cohort: str, typed: str) -> str:
    """A patient of the cohort, given by their id or a tumour's."""
    from oncowalk.loader.samples import identify

    tumors = contents.connection.run("adhoc.patients", cohort=cohort)
    for wanted in map(folded, (typed, identify(typed).patient)):
        for sample, patient in tumors:
            if patient is not None and wanted in (folded(sample), folded(patient)):
                return str(patient)
    like = f"they are named like {tumors[0]['patient']}" if tumors else "load its mutations first"
    raise MissingDataError(f"{cohort} has no patient {typed!r}; {like}.")


def term_named(contents: Contents, typed: str) -> str:
    """The id of a GO term, given by its id or its whole name."""
    terms = contents.connection.run("adhoc.term", text=typed)
    for id, name in terms:
        if folded(typed) in (folded(id), folded(name or "")):
            return str(id)
    close = "; ".join(f"{name} ({id})" for id, name in terms)
    advice = f"did you mean {close}?" if terms else "give its id, and check that GO is loaded."
    raise MissingDataError(f"There is no GO term {typed!r}; {advice}")
