"""Keep each cohort's marks in step with its mutations."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future

from oncowalk import __version__
from oncowalk.model import Alterations, InputKind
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


_Checked = tuple[Marks, tuple[str, ...]]


class Checker:
    """Stages the marks of a change. It begins on a lone file while the server writes its edges."""

    def __init__(self, pending: Pending, pool: Executor) -> None:
        self._pending, self._pool = pending, pool
        self._begun: dict[str, Future[_Checked]] = {}

    def begin(self, source: Source, value: object) -> None:
        """Start on a source that is being staged, if it is its cohort's first file of calls."""
        earlier = self._pending.after().of(InputKind.ALTERATIONS, source.cohort)
        if isinstance(value, Alterations) and not earlier:
            self._begun[source.payload] = self._pool.submit(_checked, [value])

    def finish(self, cohorts: Iterable[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Stage the marks that these cohorts lack; yields each with its serious findings."""
        pending = self._pending
        for cohort in sorted(cohorts):
            after = pending.after()
            if not lacks_marks(after, cohort) or (source := _draft(after, cohort)) is None:
                continue
            pending.writer.progress(f"Checking the calls of {cohort}", 0, 0)
            files = after.of(InputKind.ALTERATIONS, cohort)
            if len(source.derived_from) == 1 and (begun := self._begun.get(files[0].payload)):
                marks, warnings = begun.result()
            else:
                marks, warnings = _checked([after.value(file) for file in files])
            pending.retire(after.of(QC.name, cohort))
            pending.add(source, marks, None, marks)
            yield cohort, warnings


def _checked(files: Sequence[Alterations]) -> _Checked:
    from oncowalk.ranking.quality import check_cohort

    quality = check_cohort(files)
    return Marks.of(quality), quality.warnings
