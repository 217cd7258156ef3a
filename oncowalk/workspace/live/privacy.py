"""Keep patients' and samples' ids out of the views. Any file's name may hold one."""

from collections.abc import Iterable
from dataclasses import replace

from oncowalk.errors import ForbiddenError
from oncowalk.report.content import CohortReport
from oncowalk.workspace.live.state import Snapshot
from oncowalk.workspace.report.masking import masker

HIDDEN = "hidden"


def require_ids(snapshot: Snapshot, what: str) -> None:
    if snapshot.hide_ids:
        raise ForbiddenError(f"This service hides patients' ids, so {what} is off.")


def sayable(snapshot: Snapshot, notes: Iterable[str]) -> list[str]:
    """Where ids are hidden, only the notes that name no sample, patient or file of a cohort."""
    if not snapshot.hide_ids:
        return list(notes)
    contents = snapshot.contents
    masked = snapshot.kept("masker", lambda: masker(contents, *contents.cohorts))
    files = {name for it in contents.loads if it.cohort for name in (it.name, it.file) if name}
    files -= set(contents.cohorts)
    return [it for it in notes if masked(it) == it and not any(name in it for name in files)]


def nameless(snapshot: Snapshot, cohort: CohortReport) -> CohortReport:
    """A report masks its ids, but a file's name may spell one in another way."""
    if not snapshot.hide_ids:
        return cohort

    def kind(title: str) -> str:
        return title.partition(" ")[0]

    return replace(
        cohort,
        rankings=[
            replace(
                it,
                inputs=list(map(kind, it.inputs)),
                notes=sayable(snapshot, it.notes),
                options={
                    name: value
                    if not isinstance(value, str) or sayable(snapshot, [value])
                    else HIDDEN
                    for name, value in it.options.items()
                },
            )
            for it in cohort.rankings
        ],
        inputs=[replace(it, title=kind(it.title), file=it.file and HIDDEN) for it in cohort.inputs],
        quality=[finding for finding in cohort.quality if sayable(snapshot, finding[:1])],
        analyses=[replace(it, notes=sayable(snapshot, it.notes)) for it in cohort.analyses],
    )
