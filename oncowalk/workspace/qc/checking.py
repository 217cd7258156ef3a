"""Keep each cohort's marks in step with its mutations."""

from collections.abc import Iterable, Iterator

from oncowalk import __version__
from oncowalk.model import InputKind
from oncowalk.queries.store.sources import Source
from oncowalk.queries.store.staging import draft
from oncowalk.workspace.contents import Contents
from oncowalk.workspace.load.pending import Pending
from oncowalk.workspace.naming import fingerprint
from oncowalk.workspace.qc.marks import QC, Marks


def lacks_marks(contents: Contents, cohort: str) -> bool:
    """Whether it has mutations that this version has not checked."""
    wanted = _draft(contents, cohort)
    stored = [source.fingerprint for source in contents.of(QC.name, cohort)]
    return wanted is not None and stored != [wanted.fingerprint]


def _draft(contents: Contents, cohort: str) -> Source | None:
    if not (files := contents.of(InputKind.ALTERATIONS, cohort)):
        return None
    ids = sorted({source.id for source in (*files, *contents.sheets(cohort))})
    return draft(QC.name, QC.name, fingerprint(__version__, ids), cohort=cohort, derived_from=ids)


def check_cohorts(
    pending: Pending, cohorts: Iterable[str]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Stage the marks that these cohorts lack; yields each with its serious findings."""
    for cohort in sorted(cohorts):
        after = pending.after()
        if not lacks_marks(after, cohort) or (source := _draft(after, cohort)) is None:
            continue
        pending.writer.progress(f"Checking the calls of {cohort}", 0, 0)
        quality = after.quality(after.of(InputKind.ALTERATIONS, cohort))
        pending.retire(after.of(QC.name, cohort))
        marks = Marks.of(quality)
        pending.add(source, marks, None, marks)
        yield cohort, quality.warnings
