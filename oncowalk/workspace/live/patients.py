"""A cohort's patients, and which of one patient's alterations drive."""

import pandas as pd

from oncowalk.queries.store.runs import Run
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.live.calls import called
from oncowalk.workspace.live.privacy import require_ids
from oncowalk.workspace.live.state import Snapshot
from oncowalk.workspace.live.view import View, table_of
from oncowalk.workspace.lookup import patient_named, staleness

_LIKELY = 0.5


def _scoring(contents: Contents, cohort: str) -> tuple[Run | None, list[str]]:
    """The ranking whose probabilities are on the cohort's calls, and what to say of it."""
    for run in contents.runs:
        if run.cohort == cohort and run.scores_calls:
            return run, [staleness(run)] * run.stale
    return None, [f"No call has a probability until the oncowalk method has ranked {cohort}."]


def patients_view(snapshot: Snapshot, name: str) -> View:
    require_ids(snapshot, "the list of patients")
    contents = snapshot.contents
    cohort = contents.cohort(name)
    columns = "patient tumors altered_genes likely_drivers subtype flags"
    table = table_of(contents, "patients", columns, cohort=cohort, likely=_LIKELY)
    about = {"title": f"Patients of {cohort}", "cohort": cohort, "likely": _LIKELY}
    return View(about, {"patients": table}, _scoring(contents, cohort)[1])


def patient_view(snapshot: Snapshot, name: str, typed: str) -> View:
    require_ids(snapshot, "a patient's page")
    contents = snapshot.contents
    cohort = contents.cohort(name)
    who = {"cohort": cohort, "patient": patient_named(contents, cohort, typed)}
    run, notes = _scoring(contents, cohort)
    columns = "gene kind change probability rank vaf flags sample"
    calls = table_of(contents, "patient_calls", columns, rank=run and run.rank_property, **who)
    calls.insert(4, "call", calls["gene"].map(called(snapshot, run)) if run else None)
    likely = calls[calls["probability"].astype(float) >= _LIKELY]
    samples = [
        (sample["id"], key, value)
        for (sample,) in contents.connection.run("live.patient_samples", **who)
        for key, value in sorted(sample.items())
        if key not in ("id", "cohort", "patient", "tissue", "sequenced")
    ]
    about = {
        "title": who["patient"],
        **who,
        "scored": run is not None,
        "likely": _LIKELY,
        "drivers": likely[["gene", "kind", "change"]]
        .fillna("")
        .drop_duplicates()
        .to_dict("records"),
    }
    clinical = pd.DataFrame(samples, columns=["sample", "property", "value"], dtype=object)
    return View(about, {"alterations": calls, "clinical": clinical}, notes)
