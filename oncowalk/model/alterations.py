"""Variants, copy-number calls, fusions and 0/1 alterations in a cohort's tumours."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from oncowalk.model.arrays import Flags, Index, Names, names, positions, vocabulary
from oncowalk.model.samples import Samples
from oncowalk.model.variants import Variants

Assay = Literal["variants", "copy-number", "fusions", "matrix", "mixed"]
FUSED = "::"
"""Joins the 5' gene to the 3' gene in a fusion's name, which is its calls' protein change."""
READ_THROUGH = "read-through"
"""The filter of a fusion that transcription past a gene's end could make without a breakpoint."""
OUT_OF_FRAME = "out-of-frame"
"""Ends the filter of a fusion whose genes' reading frames do not meet."""


class AlterationKind(IntEnum):
    """What happened to a gene.

    The numbers are the database's format and have no order. Ask what a kind means through the
    sets below, such as ``ALTERING``; a new kind belongs to none until it is listed there.
    """

    NONCODING = 0
    SILENT = 1
    MISSENSE = 2
    INFRAME = 3
    NONSENSE = 4
    FRAMESHIFT = 5
    SPLICE = 6
    NONSTOP = 7
    START_LOST = 8
    AMPLIFICATION = 9
    DELETION = 10
    UNSPECIFIED = 11
    """A 1 in a 0/1 matrix."""
    FUSION = 12
    """One side of a fusion, or another rearrangement with a breakpoint in the gene."""
    GAIN = 13
    """A focal gain too shallow to be an amplification: evidence of a peak, but no alteration."""
    LOSS = 14
    """Likewise, a focal loss too shallow to be a deletion."""


class KindSet(frozenset[AlterationKind]):
    """Kinds of alteration that have something in common.

    Examples
    --------
    >>> AlterationKind.NONSENSE in TRUNCATING
    True
    >>> TRUNCATING.mask(np.array([AlterationKind.SILENT, AlterationKind.SPLICE])).tolist()
    [False, True]
    """

    def mask(self, kinds: NDArray[np.integer[Any]]) -> Flags:
        """Which of these codes, such as ``Alterations.kind``, are in the set."""
        member = np.zeros(max(AlterationKind) + 1, dtype=bool)
        member[list(self)] = True
        return member.take(kinds)


_Kind = AlterationKind
TRUNCATING = KindSet({_Kind.NONSENSE, _Kind.FRAMESHIFT, _Kind.SPLICE, _Kind.START_LOST})
"""Variants that cut the protein short or prevent it. A lost stop codon does neither."""
NONSYNONYMOUS = KindSet({_Kind.MISSENSE, _Kind.INFRAME, _Kind.NONSTOP, *TRUNCATING})
"""Variants that change the protein."""
INDELS = KindSet({_Kind.INFRAME, _Kind.FRAMESHIFT})
"""Small insertions and deletions in coding sequence."""
POINT_VARIANTS = KindSet({_Kind.NONCODING, _Kind.SILENT, *NONSYNONYMOUS})
"""Substitutions and small indels, whatever their effect."""
COPY_NUMBER = KindSet({_Kind.AMPLIFICATION, _Kind.DELETION})
"""Amplifications and deep deletions."""
SHALLOW = KindSet({_Kind.GAIN, _Kind.LOSS})
"""Focal gains and losses that fall short of those. Only segments give them."""
FUSIONS = KindSet({_Kind.FUSION})
"""Rearrangements."""
UNCLASSIFIED = KindSet({_Kind.UNSPECIFIED})
"""Calls that may be variants or copy number."""
ALTERING = KindSet({*NONSYNONYMOUS, *COPY_NUMBER, *FUSIONS, *UNCLASSIFIED})
"""Calls that make their gene altered."""
CODING = KindSet({_Kind.SILENT, *ALTERING})
"""Calls that touch coding sequence, and so count in a tumour's burden."""


@dataclass(frozen=True)
class Alterations:
    """A cohort's calls, one entry each in the arrays from ``gene`` to ``change``.

    Parameters
    ----------
    assay
        The sort of file that they came from; ``mixed`` for several joined.
    genes
        Every gene that the file names, whether or not it has a call.
    samples
        Every tumour assayed.
    gene, sample
        Each call's position in ``genes`` and in ``samples``.
    kind
        Each call's ``AlterationKind``.
    residue
        The first amino acid changed, counted from 1; 0 when unknown.
    change
        Each call's position in ``changes``.
    changes
        Distinct protein changes, such as "p.V600E" or "BCR::ABL1"; "" stands for none.
    panel
        Which of ``genes`` a targeted panel covers; None for the whole exome.
    variants
        Each call's position, alleles and reads; None if the file gives none of them.
    flags
        Each call's ``CallFlag`` bits; None until quality control has seen the whole cohort.
    lists_all
        False for a table of fusions that names only the tumours that have one.
    gene_ids
        The ids that the file gives beside its symbols, as "MLL4|9757", until they are resolved.

    Examples
    --------
    >>> calls = Alterations.from_pairs([("TP53", "s1"), ("TP53", "s2"), ("KRAS", "s2")])
    >>> calls.patients_with(names(["TP53", "KRAS", "EGFR"])).tolist()
    [2, 1, 0]
    """

    assay: Assay
    genes: Names
    samples: Samples
    gene: Index
    sample: Index
    kind: NDArray[np.int8]
    residue: Index
    change: Index
    changes: Names
    panel: Flags | None = None
    variants: Variants | None = None
    flags: NDArray[np.uint8] | None = None
    lists_all: bool = True
    gene_ids: Names | None = None

    def __len__(self) -> int:
        return len(self.gene)

    @classmethod
    def from_pairs(
        cls, pairs: Iterable[tuple[str, str]], kind: AlterationKind = AlterationKind.MISSENSE
    ) -> "Alterations":
        """Calls of one kind, without protein changes; each sample is its own patient.

        Parameters
        ----------
        pairs
            A gene and a sample for each call.
        kind
            The kind of every call.

        Examples
        --------
        >>> calls = Alterations.from_pairs([("MYC", "s1")], AlterationKind.AMPLIFICATION)
        >>> calls.assay, calls.altered_genes.tolist()
        ('copy-number', ['MYC'])
        """
        cells = names(name for pair in pairs for name in pair)
        (genes, gene), (ids, sample) = vocabulary(cells[0::2]), vocabulary(cells[1::2])
        assays: dict[Assay, KindSet] = {"variants": POINT_VARIANTS, "copy-number": COPY_NUMBER}
        assay: Assay = next((name for name, kinds in assays.items() if kind in kinds), "matrix")
        samples = Samples(ids, ids, np.zeros(len(ids), dtype=bool))
        codes, unknown = np.full(len(gene), kind, dtype=np.int8), np.zeros_like(gene)
        return cls(assay, genes, samples, gene, sample, codes, unknown, unknown, names([""]))

    @classmethod
    def from_fusions(cls, fusions: Sequence[tuple[str, str, str]]) -> "Alterations":
        """A call for each gene of each fusion; each sample is its own patient.

        Parameters
        ----------
        fusions
            The 5' gene, the 3' gene and the sample of each.

        Examples
        --------
        >>> Alterations.from_fusions([("BCR", "ABL1", "s1")]).partners.tolist()
        ['ABL1', 'BCR']
        """
        pairs = ((gene, sample) for *genes, sample in fusions for gene in genes)
        changes, change = vocabulary(names(FUSED.join(genes) for *genes, _ in fusions))
        calls = cls.from_pairs(pairs, AlterationKind.FUSION)
        return replace(calls, assay="fusions", change=change.repeat(2), changes=changes)

    @classmethod
    def joined(cls, parts: Sequence["Alterations"]) -> "Alterations":
        """The calls of several files together; a sample that they share appears once."""
        if len(parts) == 1:
            return parts[0]

        def column(field: str) -> NDArray[Any]:
            return np.concatenate([getattr(part, field) for part in parts])

        def shifted(field: str, among: str) -> NDArray[Any]:
            starts = np.cumsum([0] + [len(getattr(part, among)) for part in parts[:-1]])
            return column(field) + np.repeat(starts, [len(part) for part in parts])

        genes, gene = vocabulary(column("genes"))
        ids, sample = vocabulary(np.concatenate([part.samples.id for part in parts]))
        patients = np.empty(len(ids), dtype=object)
        patients[sample] = np.concatenate([part.samples.patient for part in parts])
        detailed = any(part.variants for part in parts)
        return cls(
            "mixed",
            genes,
            Samples(ids, patients, np.zeros(len(ids), dtype=bool)),
            gene[shifted("gene", "genes")],
            sample[shifted("sample", "samples")],
            column("kind"),
            column("residue"),
            shifted("change", "changes").astype(np.int32),
            column("changes"),
            variants=Variants.joined([part.details for part in parts]) if detailed else None,
            flags=None if any(part.flags is None for part in parts) else column("flags"),
            lists_all=any(part.lists_all for part in parts),
        )

    @property
    def details(self) -> Variants:
        """``variants``, all unknown where there are none."""
        return self.variants or Variants.unknown(len(self))

    @property
    def discounted(self) -> Flags:
        """Which calls quality control took for artefacts."""
        return np.zeros(len(self), dtype=bool) if self.flags is None else self.flags > 0

    def counted(self) -> "Alterations":
        """Without the calls that are ``discounted``."""
        return self.of_calls(~self.discounted)

    @property
    def altering(self) -> Flags:
        """Which calls make their gene altered: all but the silent, non-coding and shallow."""
        return ALTERING.mask(self.kind)

    @property
    def kind_names(self) -> Names:
        """Each call's kind as users read it, such as "missense"."""
        return names(kind.name.lower() for kind in AlterationKind)[self.kind]

    @property
    def partners(self) -> Names:
        """The other gene of each call's fusion; "" for none."""
        partners, rows = np.full(len(self), "", dtype=object), FUSIONS.mask(self.kind)
        sides = (name.partition(FUSED) for name in self.changes[self.change[rows]])
        calls = zip(self.genes[self.gene[rows]], sides, strict=True)
        partners[rows] = [second if gene == first else first for gene, (first, _, second) in calls]
        return partners

    @cached_property
    def patients(self) -> tuple[Names, Index]:
        """The distinct patients, and each sample's position among them."""
        return vocabulary(self.samples.patient)

    @cached_property
    def altered_patients(self) -> NDArray[np.int64]:
        """For each of ``genes``, the number of patients in whom it is altered."""
        patients, patient = self.patients
        altering = self.altering
        pairs = self.gene[altering].astype(np.int64) * len(patients)
        pairs += patient[self.sample[altering]]
        pairs.sort()
        distinct = pairs[np.diff(pairs, prepend=-1) != 0]
        return np.bincount(distinct // max(len(patients), 1), minlength=len(self.genes))

    def patients_with(self, genes: Names) -> NDArray[np.int64]:
        """``altered_patients`` for any genes; 0 for one that the calls do not name."""
        return np.append(self.altered_patients, 0)[positions(genes, self.genes)]

    @property
    def altered_genes(self) -> Names:
        """The genes with a call that is ``ALTERING``."""
        return self.genes[self.altered_patients > 0]

    def of_calls(self, kept: Flags) -> "Alterations":
        """Only the calls that ``kept`` marks; every gene and sample stays listed."""
        if kept.all():
            return self
        columns = ("gene", "sample", "kind", "residue", "change")
        return replace(
            self,
            **{name: getattr(self, name)[kept] for name in columns},
            variants=self.variants and self.variants.take(kept),
            flags=None if self.flags is None else self.flags[kept],
        )

    def of_samples(self, kept: Flags) -> "Alterations":
        """Only the samples that ``kept`` marks, with their calls."""
        calls = self.of_calls(kept[self.sample])
        moved = (np.cumsum(kept) - 1).astype(np.int32)
        return replace(calls, samples=self.samples.take(kept), sample=moved[calls.sample])

    def renamed(self, symbols: Names) -> "Alterations":
        """The calls under new gene names, without those outside the panel."""
        genes, position = vocabulary(symbols)
        gene, panel = position[self.gene], None
        kept = gene >= 0
        if self.panel is not None:
            panel = np.isin(np.arange(len(genes)), position[self.panel])
            kept[kept] = panel[gene[kept]]
        changes = self._changes_renamed(symbols)
        named = replace(self, genes=genes, gene=gene, panel=panel, changes=changes, gene_ids=None)
        return named.of_calls(kept)

    def _changes_renamed(self, symbols: Names) -> Names:
        fusions = np.unique(self.change[FUSIONS.mask(self.kind)])
        if not len(fusions):
            return self.changes
        symbol, changes = dict(zip(self.genes, symbols, strict=True)), self.changes.copy()
        pairs = ([symbol.get(it) or it for it in name.split(FUSED)] for name in changes[fusions])
        changes[fusions] = [FUSED.join(pair) if len(set(pair)) == 2 else "" for pair in pairs]
        return changes


def assayed_patients(files: Sequence[Alterations], genes: Names) -> NDArray[np.int64]:
    """For each gene, the number of patients in whom it was assayed.

    Parameters
    ----------
    files
        A cohort's files of calls. A panel covers only its own genes, and any other file all.
    genes
        The genes to count for.

    Examples
    --------
    >>> exome = Alterations.from_pairs([("TTN", "s1")])
    >>> panel = replace(Alterations.from_pairs([("TP53", "s2")]), panel=np.array([True]))
    >>> assayed_patients([exome, panel], names(["TP53", "TTN"])).tolist()
    [2, 1]
    """
    covered = [
        np.ones(len(genes), dtype=bool)
        if file.panel is None
        else positions(genes, file.genes[file.panel]) >= 0
        for file in files
    ]
    files_of: dict[str, list[int]] = {}
    for number, file in enumerate(files):
        for patient in file.patients[0]:
            files_of.setdefault(patient, []).append(number)
    total = np.zeros(len(genes), dtype=np.int64)
    for numbers, patients in Counter(map(tuple, files_of.values())).items():
        total += patients * np.any([covered[number] for number in numbers], axis=0)
    return total
