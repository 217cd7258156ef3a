"""Samples that share their calls, joined into patients."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from oncowalk.model import Alterations, Names, Samples, names
from oncowalk.ranking.quality.findings import Finding, counted, listed
from oncowalk.ranking.quality.sharing import find_sharing
from oncowalk.ranking.quality.thresholds import Thresholds


@dataclass(frozen=True)
class Relatives:
    """Which of a cohort's patients are one.

    Parameters
    ----------
    patients
        From each patient that was joined to another, to that other.
    related
        The ids of the samples that share calls with another patient's, whether joined or not.
    mixed
        The ids of those that share calls with several strangers.
    findings
        What to tell the user.
    """

    patients: Mapping[str, str]
    related: Names
    mixed: Names
    findings: tuple[Finding, ...]


_NO_RELATIVES = Relatives({}, names([]), names([]), ())


def find_relatives(files: Sequence[Alterations], limits: Thresholds) -> Relatives:
    """Join the patients who share far more identical variants than strangers do.

    Patients whom a column, a sheet or a barcode names stay apart, unless they are near-copies.
    A group takes the first such name, or else that of its first sample.

    Parameters
    ----------
    files
        A cohort's files of variants.
    limits
        The constants.

    Examples
    --------
    >>> from oncowalk.ranking.quality import THRESHOLDS
    >>> calls = Alterations.from_pairs((gene, sample) for gene in "ABCDE" for sample in "XY")
    >>> find_relatives([replace(calls, residue=calls.gene + 1)], THRESHOLDS).patients
    {'Y': 'X'}
    """
    if not files:
        return _NO_RELATIVES
    calls = Alterations.joined(files)
    placed = (calls.details.position > 0) | (calls.residue == 0)
    sharing = find_sharing(calls, limits, by_protein=len(files) > 1 or not placed.all())
    if not (sharing.links or sharing.mixed):
        return _NO_RELATIVES
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    patients, owner = calls.patients
    samples: dict[int, list[str]] = {}
    named: set[int] = set()
    for id, patient in zip(calls.samples.id, owner.tolist(), strict=True):
        samples.setdefault(patient, []).append(id)
        if patients[patient].upper() != id.upper():
            named.add(patient)

    joined, apart = DisjointSet(), []
    roots = set(named)
    for link in sharing.links:
        joined.add(link.first)
        joined.add(link.second)
        ends = {joined[link.first], joined[link.second]}
        copies = link.variants >= limits.duplicate_variants and link.share >= limits.duplicate_share
        if len(ends & roots) == 2 and not copies:
            apart.append((link.first, link.second))
        elif joined.merge(*(link.first, link.second)) and ends & roots:
            roots.add(joined[link.first])
    groups = [group for group in joined.subsets() if len(group) > 1]
    renamed = {
        patients[member]: patients[head]
        for group in groups
        for head in [min(group & named or group)]
        for member in sorted(group - {head})
    }

    def ids(members: set[int]) -> tuple[str, ...]:
        return tuple(sorted(id for member in members for id in samples[member]))

    mixed = ids(set(sharing.mixed))
    findings = _findings(
        [ids(group) for group in groups if len(group & named) < 2],
        [ids(group) for group in groups if len(group & named) > 1],
        list({ids(set(pair)) for pair in apart if not joined.connected(*pair)}),
        mixed,
    )
    return Relatives(renamed, names(ids(set(joined))), names(mixed), tuple(findings))


def with_patients(samples: Samples, patients: Mapping[str, str]) -> Samples:
    """The samples, under the patients that theirs were joined to.

    Examples
    --------
    >>> samples = Alterations.from_pairs([("TP53", "X"), ("TP53", "Y")]).samples
    >>> with_patients(samples, {"Y": "X"}).patient.tolist()
    ['X', 'X']
    """
    return replace(samples, patient=names(patients.get(own, own) for own in samples.patient))


def _findings(
    joined: list[tuple[str, ...]],
    copies: list[tuple[str, ...]],
    apart: list[tuple[str, ...]],
    mixed: tuple[str, ...],
) -> Iterator[Finding]:
    def naming(groups: list[tuple[str, ...]], text: str, serious: bool) -> Finding:
        ids = ": " + listed([f"({listed(group, 3)})" for group in sorted(groups)], 3)
        return Finding(f"{text}{ids}.", serious, ids)

    if joined:
        yield naming(
            joined,
            f"{sum(map(len, joined)):,} samples share so many variants that they count as "
            f"{counted(len(joined), 'patient')}",
            serious=True,
        )
    if copies:
        yield naming(
            copies,
            "Samples named as different patients share most of their variants, so each group "
            "counts as one patient; check for a duplicate or a swap",
            serious=True,
        )
    if apart:
        yield naming(
            apart,
            "Samples named as different patients share more variants than chance explains, and "
            "still count apart; check for contamination",
            serious=False,
        )
    if mixed:
        ids = f" ({listed(mixed)})"
        yield Finding(
            f"Many variants of {counted(len(mixed), 'tumour')}{ids} are also in several unrelated "
            "ones, as after contamination or with shared artefacts.",
            serious=False,
            ids=ids,
        )
