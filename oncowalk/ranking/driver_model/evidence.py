"""What a cohort's calls say about selection, gene by gene, before any prior."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats, GeneFeatures, Inputs, Names, names
from oncowalk.model.arrays import positions, vocabulary
from oncowalk.ranking.driver_model.background import Background, Traits
from oncowalk.ranking.driver_model.excess import DORMANT, candidates, excess, surprise
from oncowalk.ranking.driver_model.hotspots import hotspots
from oncowalk.ranking.driver_model.screens import Screen, screens_of
from oncowalk.ranking.driver_model.segments import Stretch, shared_calls, stretches

VARIANT_PARTS = ("frequency_part", "truncation_part", "hotspot_part")
EXOME = 20_000
CONVINCING = 3.0
"""The log Bayes factor from which a gene is given a role."""


@dataclass(frozen=True)
class Genome:
    """The genes that the model covers, sorted; ``exome`` marks those that an exome would read."""

    genes: Names
    exome: Flags

    @classmethod
    def of(cls, inputs: Inputs) -> "Genome":
        """Unaltered genes belong to the background, so take them from wherever they are listed."""
        called, coding = inputs.calls.genes, names([])
        if inputs.features is not None:
            listed = inputs.features.genes
            coding = listed[inputs.features.column("coding_length", listed) > 0]
        if not len(coding) and inputs.catalog is not None:
            coding = inputs.catalog.genes[inputs.catalog.locus_group == "protein-coding gene"]
        altered = inputs.calls.altered_genes
        if 2 * np.count_nonzero(positions(altered, coding) >= 0) < len(altered):
            coding = names([])  # a list of some other genome's genes
        genes = vocabulary(np.concatenate([called, coding]))[0]
        return cls(genes, positions(genes, coding) >= 0)


@dataclass
class Evidence:
    """Log Bayes factors for selection, and what goes with them, for each gene of a genome."""

    traits: Traits
    read: Flags
    altered: Flags
    expected_patients: Floats
    disabled: Floats
    parts: dict[str, Floats] = field(default_factory=dict)
    stretches: list[Stretch] = field(default_factory=list)
    spread: float = 0.0
    unseen: int = 0
    """Genes that no input names, but that count among those tested."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls, files: Sequence[Alterations], genome: Genome, features: GeneFeatures | None
    ) -> "Evidence":
        size, screens = len(genome.genes), screens_of(files, genome.genes)
        traits = Traits.of(genome.genes, features, screens.variants)
        unset = np.zeros(size, dtype=bool)
        evidence = cls(traits, unset, unset.copy(), np.zeros(size), np.zeros(size))
        for screen in screens.variants:
            evidence._add_variants(screen, evidence._listed(screen, genome))
        for matrix in screens.matrices:
            screen = matrix.take(candidates(matrix))
            shared = shared_calls(screen, size)
            evidence._add_variants(screen.take(~shared), evidence._listed(screen, genome))
            evidence._add_copy_number(screen.take(shared), "")
            if shared.any():
                evidence.notes.append(
                    f"Took {shared.mean():.0%} of the 0/1 matrix's calls for gains or losses, as "
                    "other genes share them."
                )
        for screen in screens.copy_number:
            for kind, role in ((Kind.AMPLIFICATION, "oncogene"), (Kind.DELETION, "suppressor")):
                evidence._add_copy_number(screen.take(screen.kind == kind), role)
        patients = len(set().union(*(file.samples.patient for file in files)))
        np.minimum(evidence.expected_patients, patients, out=evidence.expected_patients)
        return evidence

    @property
    def log_factor(self) -> Floats:
        """The evidence of variants; a stretch's waits until the prior can choose its driver."""
        return sum(self.parts.values(), np.zeros(len(self.read)))

    @property
    def active(self) -> Floats:
        """The chance that a gene is selected in this cohort, if it is a driver at all."""
        return np.maximum(1 - DORMANT * np.exp(-self.log_factor), 0)

    def roles(self) -> Names:
        """Suppressor where truncations are selected, else oncogene where residues recur."""
        role = np.full(len(self.read), "", dtype=object)
        convincing = self.log_factor > CONVINCING
        role[convincing & (self.parts.get("hotspot_part", 0) > 1)] = "oncogene"
        role[convincing & (self.disabled > 2)] = "suppressor"
        return role

    def _listed(self, screen: Screen, genome: Genome) -> Flags:
        """The genes that a screen is known to have read, with or without a call."""
        if screen.panel is not None:
            return screen.panel
        calls = np.bincount(screen.gene[screen.kind >= Kind.SILENT], minlength=len(self.read))
        called = calls > 0
        # Over an exome so thinly hit, most genes with a call would have just one.
        if 0 < called.sum() < genome.exome.sum() / 8 and np.median(calls[called]) > 1:
            self.notes.append(
                f"Calls crowd into {called.sum():,} genes, so took those for a targeted panel; "
                "name its genes with `oncowalk load mutations --panel`."
            )
            return called
        return genome.exome

    def _add_variants(self, screen: Screen, listed: Flags) -> None:
        rows = candidates(screen)
        if not len(rows):
            return
        calls, weights, read = screen.take(rows), screen.weights(), listed.copy()
        read[screen.gene[screen.kind >= Kind.SILENT]] = True
        background = Background.of_variants(
            screen, weights, self.traits, read, complete=bool(listed.any())
        )
        surprises = surprise(screen, calls)
        found = excess(background, calls, surprises, weights[rows])
        parts = (found.frequency, found.truncation, hotspots(calls, surprises, self.traits))
        for name, part in zip(VARIANT_PARTS, parts, strict=True):
            if part.any():
                self.parts[name] = self.parts.get(name, 0) + part
        self.disabled += found.disabled
        self._add_background(background, screen)
        self.spread = max(self.spread, float(np.median(background.spread)))

    def _add_copy_number(self, screen: Screen, role: str) -> None:
        if not len(screen):
            return
        calls = screen.take(candidates(screen))
        read = np.ones(len(self.read), dtype=bool) if screen.panel is None else screen.panel
        background, ones = Background.of_copy_number(calls, read), np.ones(len(calls))
        log_factor = excess(background, calls, ones, ones).frequency
        fewest = 1 if role else 2
        self.stretches += [s for s in stretches(calls, log_factor, role) if len(s.genes) >= fewest]
        self._add_background(background, calls)

    def _add_background(self, background: Background, screen: Screen) -> None:
        self.read |= background.read
        self.altered[screen.gene[screen.kind > Kind.SILENT]] = True
        self.expected_patients += background.expected_patients(screen)
        self.unseen = max(self.unseen, min(int(background.unseen), EXOME - int(self.read.sum())))
