"""A study's calls: each assay's tumours, their patients, and a value for each panel."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.events import (
    events,
    off_panel,
    off_panel_clause,
    on_panel,
    tumor_count,
)
from oncowalk.loader.alterations.tumors import Selection
from oncowalk.loader.cbioportal.coverage import EXOME, Coverage, panel_id, sample_key
from oncowalk.loader.cbioportal.profiles import Profile, Role
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import listed
from oncowalk.model import Alterations, InputKind, Names, Part, Samples, names
from oncowalk.model.arrays import in_use

_REARRANGEMENTS = (Role.STRUCTURAL, Role.FUSIONS)
_MOST_TARGETED_GENES = 3000
"""A copy-number matrix with fewer rows is a panel's; the genome has about 20,000 genes."""
_FEWEST_ON_PANEL = 3
_SHOWN = 4


@dataclass(frozen=True)
class Assay:
    """One profile's calls, read whole."""

    profile: Profile
    value: Alterations
    tally: Tally
    panel: Names
    """The id of each tumour's panel."""
    targeted: bool
    """Whether its file has a row for each gene assayed, and those are few."""

    @classmethod
    def of(
        cls,
        profile: Profile,
        calls: Calls,
        is_matrix: bool,
        coverage: Coverage,
        mutations: "Assay | None",
    ) -> "Assay":
        """``mutations`` stand in where the study does not say what another assay covered."""
        tally, named = calls.tally, coverage.panels_of(profile)
        few = profile.role == Role.COPY_NUMBER and len(calls.gene.values) < _MOST_TARGETED_GENES
        targeted = few and is_matrix
        sequenced = mutations if few or profile.role in _REARRANGEMENTS else None

        if not is_matrix and profile.role != Role.SEGMENTS:
            added = _assayed(profile, calls, coverage, named, sequenced)
            calls = replace(calls, sequenced=(*calls.sequenced, *added))
        if coverage.normals:
            normal = calls.sample.where(lambda name: sample_key(name) in coverage.normals)
            tally.drop(normal, "in normal samples")
        value = events(calls, Selection(None, False, None, None))
        keys = [id.upper() for id in value.samples.id]
        kept = np.array([key not in coverage.normals for key in keys], dtype=bool)
        if is_matrix and (cases := coverage.listed(profile)):
            # A matrix may have a column of NA for a sample that was not profiled.
            profiled = set(map(sample_key, cases))
            called = np.bincount(value.sample, minlength=len(keys)) > 0
            kept &= called | np.array([key in profiled for key in keys], dtype=bool)
        value = _with_patients(value.of_samples(kept), coverage.patients)
        tally.notes.append(tumor_count(value))

        default = profile.meta.get("gene_panel", "")
        panels = {sample_key(sample): panel for sample, panel in (named or {}).items()}
        if profile.role == Role.MUTATIONS and not default:
            panels = {sample_key(it): id for it, id in coverage.clinical_panels.items()} | panels
        if sequenced and not default and (named is None or targeted):
            panels = dict(zip(map(str.upper, sequenced.ids), sequenced.panel, strict=True)) | panels
        ids = (panel_id(panels.get(id.upper(), default)) for id in value.samples.id)
        return cls(profile, value, tally, names(ids), targeted)

    @property
    def ids(self) -> Names:
        return self.value.samples.id

    def called_on(self, panel: str) -> set[str]:
        value = self.value
        return set(value.genes[np.unique(value.gene[(self.panel == panel)[value.sample]])])

    def part(self, known: Mapping[str, Sequence[str]], inferred: Mapping[str, set[str]]) -> Part:
        """Between them, ``known`` and ``inferred`` have the genes of every panel that it names."""
        tally, values, outside = self.tally, {}, Counter[str]()
        counts = Counter(self.panel)
        panels = {
            id: known[id] if id in known else sorted(inferred[id] | self.called_on(id))
            for id in counts.keys() - {EXOME}
        }
        for id in sorted(counts):
            value = self.value if len(counts) == 1 else self.value.of_samples(self.panel == id)
            if id != EXOME:
                value = on_panel(_compact(value), names(panels[id]))
                outside += off_panel(value)
            elif self.targeted:
                value = on_panel(value, value.genes)
            values[id] = value
        if set(counts) != {EXOME}:
            others = f"; {off_panel_clause(outside, 'calls')}" if outside else ""
            tally.notes.append(f"{_panel_note(counts)}{others}.")
        values = values if len(values) > 1 else {"": value}
        return Part(InputKind.ALTERATIONS, self.value.assay, values, tally.account())


def _compact(value: Alterations) -> Alterations:
    """Without the names that only other panels' calls use, which would be stored with each."""
    genes, gene = in_use(value.genes, value.gene)
    changes, change = in_use(value.changes, value.change)
    return replace(
        value,
        genes=genes,
        gene=gene[value.gene],
        changes=changes,
        change=change[value.change],
        variants=value.variants and value.variants.compact(),
    )


def _assayed(
    profile: Profile,
    calls: Calls,
    coverage: Coverage,
    named: Mapping[str, str] | None,
    mutations: Assay | None,
) -> list[str]:
    """The samples that count though they have no call, for a file that lists only calls."""
    if (cases := coverage.listed(profile)) is not None:
        return cases
    if calls.sequenced:
        return []
    if named:
        return list(named)
    if mutations:
        calls.tally.notes.append(
            "It has no case list, so every sequenced tumour counts as assayed."
        )
        return list(mutations.ids)
    calls.tally.notes.append("It has no case list, so only the tumours that it names count.")
    return []


def _with_patients(value: Alterations, known: Mapping[str, str]) -> Alterations:
    own = value.samples
    patients = (known.get(id.upper(), it) for id, it in zip(own.id, own.patient, strict=True))
    return replace(value, samples=Samples(own.id, names(patients), own.normal))


def completed_panels(
    mutations: Assay, known: Mapping[str, Sequence[str]]
) -> dict[str, Sequence[str]]:
    """The panels, with the genes that none of them lists but that several tumours have a call in.

    A panel's file may have older symbols than the calls, such as MLL3 for KMT2C, and without an
    HGNC table nothing else tells that.
    """
    value, used = mutations.value, set(mutations.panel) & known.keys()
    listed_genes = {gene.upper() for id in used for gene in known[id]}
    on_known = np.array([id in used for id in mutations.panel], dtype=bool)
    unlisted = np.array([gene.upper() not in listed_genes for gene in value.genes], dtype=bool)
    rows = np.flatnonzero(unlisted[value.gene] & on_known[value.sample])
    calls = set(zip(value.genes[value.gene[rows]], value.sample[rows].tolist(), strict=True))
    tumors = Counter(gene for gene, _ in calls)
    added: dict[str, set[str]] = {}
    for gene, sample in calls:
        if tumors[gene] >= _FEWEST_ON_PANEL:
            added.setdefault(mutations.panel[sample], set()).add(gene)
    if added:
        mutations.tally.notes.append(
            f"No panel lists {listed(sorted(set[str]().union(*added.values())), 4)} under that "
            "name, but several tumours have a call, so each counts where it was called."
        )
    return {id: [*genes, *sorted(added.get(id, ()))] for id, genes in known.items()}


def missing_panels(
    assays: Sequence[Assay], known: Mapping[str, Sequence[str]]
) -> dict[str, set[str]]:
    """The panels that are named but have no file, with the genes called on each."""
    called: dict[str, set[str]] = {}
    for assay in assays:
        for id in set(assay.panel) - known.keys() - {EXOME}:
            genes = called.setdefault(id, set())
            if assay.profile.role not in _REARRANGEMENTS:  # A partner may lie outside the panel.
                genes |= assay.called_on(id)
    if called:
        assays[0].tally.warnings.append(
            f"The study names the panel{'s' * (len(called) > 1)} {listed(sorted(called), 3)} "
            "without listing the genes, so each is taken to cover the genes called on it. Give "
            "cBioPortal's data_gene_panel_*.txt files with --panels."
        )
    return called


def _panel_note(counts: Counter[str]) -> str:
    shown = [f"{tumors:,} on " + (id or "no panel") for id, tumors in counts.most_common(_SHOWN)]
    more = f", and {len(counts) - _SHOWN:,} more panels" if len(counts) > _SHOWN else ""
    return f"Tumours: {', '.join(shown)}{more}"
