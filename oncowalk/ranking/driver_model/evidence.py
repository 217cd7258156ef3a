"""What a cohort's calls say about selection, gene by gene, before any prior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

import numpy as np

from oncowalk.model import Alterations, Flags, Floats, GeneFeatures, Inputs, Names, names
from oncowalk.model.arrays import positions, vocabulary
from oncowalk.ranking.driver_model.atlas.patterns import Patterns
from oncowalk.ranking.driver_model.background import Background, Traits
from oncowalk.ranking.driver_model.coverage import deep_reading
from oncowalk.ranking.driver_model.excess import excess, usual_missense_led
from oncowalk.ranking.driver_model.fusions import Fusions
from oncowalk.ranking.driver_model.hotspots import Sites, hotspots
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.linkage import linked
from oncowalk.ranking.driver_model.loci import Loci
from oncowalk.ranking.driver_model.peaks import ROLES, Peaks, placed_genes
from oncowalk.ranking.driver_model.screens import Screen, alike_pooled, screens_of
from oncowalk.ranking.driver_model.segments import Segment, segments, shared_calls
from oncowalk.ranking.driver_model.variant_fit import VariantFit

VARIANT_PARTS = ("frequency_part", "truncation_part", "hotspot_part")
_none = partial(np.zeros, 0)


@dataclass(frozen=True)
class Genome:
    """The genes that the model covers, sorted; ``exome`` marks those that an exome covers."""

    genes: Names
    exome: Flags
    loci: Callable[[], Loci]
    """Worked out on first use."""

    @classmethod
    def of(cls, inputs: Inputs, hyper: Hyperparameters) -> "Genome":
        """Unaltered genes belong to the background, so take them from wherever they are listed."""
        called, coding = inputs.calls.genes, names([])
        if inputs.features is not None:
            listed = inputs.features.genes
            coding = listed[inputs.features.column("coding_length", listed) > 0]
        if not len(coding) and inputs.catalog is not None:
            coding = inputs.catalog.genes[inputs.catalog.locus_group == "protein-coding gene"]
        altered = inputs.calls.altered_genes
        if np.count_nonzero(positions(altered, coding) >= 0) < hyper.min_listed_share * len(
            altered
        ):
            coding = names([])  # a list of some other genome's genes
        genes = vocabulary(np.concatenate([called, coding]))[0]
        return cls(genes, positions(genes, coding) >= 0, cache(partial(Loci.of, inputs, genes)))

    def covered_by(self, screen: Screen) -> Flags:
        """The genes that a screen is known to have assayed, with or without a call."""
        return self.exome if screen.panel is None else screen.panel


@dataclass
class Evidence:
    """Log Bayes factors for selection, and what goes with them, for each gene of a genome."""

    hyper: Hyperparameters
    traits: Traits
    assayed: Flags
    altered: Flags
    expected_patients: Floats
    deep_calls: Floats
    """The weight that its altering calls lost to deep reading."""
    parts: dict[str, Floats] = field(default_factory=dict)
    segments: list[Segment] = field(default_factory=list)
    sigma: float = 0.0
    unseen: int = 0
    """Genes that no input names, but that count among those tested."""
    notes: list[str] = field(default_factory=list)
    count_all: bool = False
    fits: list[VariantFit] = field(default_factory=list)
    selected_log_bf: Floats = field(default_factory=_none)
    """``log_bf`` for selection in this very cohort: it has no floor for drivers of others."""
    missense_led: Floats = field(default_factory=_none)
    """If it is selected, the chance that this favours missense over truncating variants."""
    loss_of_function: Floats = field(default_factory=_none)
    """The log Bayes factor for selection of truncating variants."""
    sites: Sites = field(default_factory=Sites.joined)

    @classmethod
    def of(
        cls,
        files: Sequence[Alterations],
        genome: Genome,
        features: GeneFeatures | None,
        hyper: Hyperparameters,
        *,
        count_all: bool = False,
    ) -> "Evidence":
        """With ``count_all``, clustered calls and those in deeply read genes count in full."""
        size, screens = len(genome.genes), screens_of(files, genome.genes)
        traits = Traits.of(genome.genes, features, screens.variants, hyper)
        unset = np.zeros(size, dtype=bool)
        evidence = cls(hyper, traits, unset, unset.copy(), *np.zeros((2, size)))
        evidence.count_all = count_all
        for screen in screens.variants:
            events = screen if count_all else screen.events(hyper)
            evidence._add_variants(events, genome.covered_by(screen))
        for matrix in screens.matrices:
            screen = matrix.take(matrix.most_disruptive())
            shared = shared_calls(screen, size, hyper)
            evidence._add_variants(screen.take(~shared), genome.covered_by(screen))
            evidence._add_copy_number(screen.take(shared))
            found = evidence._segments(screen.take(shared), "")
            evidence.segments += [segment for segment in found if len(segment.genes) > 1]
            if shared.any():
                evidence.notes.append(
                    f"Took {shared.mean():.0%} of the 0/1 matrix's calls for gains or losses, as "
                    "other genes share them."
                )
        for screen in screens.copy_number:
            for kind in ROLES:
                evidence._add_copy_number(screen.take(screen.kind == kind))
        for screen in alike_pooled(screens.copy_number, hyper):
            loci = genome.loci()
            placed = placed_genes(screen, files, genome.genes, genome.exome, loci)
            peaks = Peaks.of(screen, placed, loci, screens.fusions, hyper)
            evidence.segments += peaks.segments
            evidence.notes += peaks.notes
            for kind, calls in peaks.coarse.items():
                found = evidence._segments(calls, ROLES[kind])
                evidence.segments += linked(found, screen.take(screen.kind == kind), hyper)
        if screens.fusions:
            fused = Fusions.of(files, genome.genes, genome.loci(), screens.copy_number, hyper)
            evidence.segments += fused.pairs
            evidence.notes += fused.notes
            for screen in screens.fusions:
                evidence._add_fusions(screen, genome.covered_by(screen))
        patients = len(set().union(*(file.samples.patient for file in files)))
        np.minimum(evidence.expected_patients, patients, out=evidence.expected_patients)
        return evidence.weighed()

    def weighed(self, patterns: Patterns | None = None) -> "Evidence":
        """A copy in which ``fits`` are tested for selection; if given, as the atlas expects it."""
        hyper, size, found = self.hyper, len(self.assayed), replace(self, parts={})
        found.selected_log_bf, found.loss_of_function, found.missense_led = np.zeros((3, size))
        led = patterns.missense_led(usual_missense_led(hyper)) if patterns else None
        residues, sites = self.traits.residues(hyper), []
        for fit in self.fits:
            test = excess(fit.background, fit.calls, fit.ratios, fit.weights[fit.rows], hyper, led)
            sites.append(Sites.of_calls(fit.calls, fit.ratios))
            clustering = hotspots(sites[-1], residues, hyper)
            if patterns:
                clustering += patterns.at_hotspots(sites[-1], residues)
            parts = test.frequency, test.truncation, clustering
            for name, part in zip(VARIANT_PARTS, parts, strict=True):
                if part.any():
                    found.parts[name] = found.parts.get(name, 0) + part
            found.selected_log_bf += test.selected + clustering
            found.loss_of_function += test.loss_of_function
            # The widest screen comes first.
            np.copyto(found.missense_led, test.missense_led, where=found.missense_led == 0)
        found.sites = sites[0] if len(sites) == 1 else Sites.joined(*sites)
        return found

    def informed(self, patterns: Patterns) -> "Evidence":
        """The same calls, judged by the atlas's background rates, classes and hotspots."""
        fits = [replace(fit, background=patterns.adjusted(fit.background)) for fit in self.fits]
        return replace(self, fits=fits).weighed(patterns)

    @property
    def tallies(self) -> Floats:
        """Observed and expected × silent, missense and truncating × genes."""
        found = np.zeros((2, 3, len(self.assayed)))
        for fit in self.fits:
            found += fit.on_genome(np.array([fit.background.counts, fit.background.expected]))
        return found

    @property
    def log_bf(self) -> Floats:
        """The log Bayes factor from variants; ``Posterior`` adds that of segments."""
        return sum(self.parts.values(), np.zeros(len(self.assayed)))

    @property
    def p_selected(self) -> Floats:
        """The chance that a gene is selected in this cohort, if it is a driver at all."""
        return np.maximum(1 - self.hyper.unselected_share * np.exp(-self.log_bf), 0)

    def _add_variants(self, screen: Screen, listed: Flags) -> None:
        rows = screen.most_disruptive()
        if not len(rows):
            return
        weights, assayed = screen.weights(self.hyper), listed.copy()
        assayed[screen.gene[screen.coding]] = True

        def fitted(weights: Floats) -> Background:
            return Background.of_variants(
                screen, weights, self.traits, assayed, self.hyper, complete=bool(listed.any())
            )

        background = fitted(weights)
        if not self.count_all and (deep := deep_reading(screen, background, self.hyper)):
            self.deep_calls += screen.tallies(1 - deep.weights, len(assayed))[2:].sum(axis=0)
            weights = weights * deep.weights
            sigma, background = background.sigma, fitted(weights)
            if deep.everyone:  # those genes are the tail of the rates' own scatter
                background = replace(background, sigma=sigma)
            self.notes.append(
                f"{deep.patients:,} patients have far too many silent calls in {deep.genes:,} "
                "genes, as if read more deeply or hypermutated there, so their calls in such genes "
                "count for less."
            )
        self.fits.append(VariantFit(screen, weights, rows, background, self.hyper))
        self._add_background(background, screen)
        self.sigma = max(self.sigma, float(np.median(background.sigma)))

    def _copy_number_background(self, screen: Screen) -> tuple[Background, Screen]:
        calls = screen.take(screen.most_disruptive())
        assayed = np.ones(len(self.assayed), dtype=bool) if screen.panel is None else screen.panel
        return Background.of_copy_number(calls, assayed, self.hyper), calls

    def _add_copy_number(self, screen: Screen) -> None:
        if len(screen):
            self._add_background(*self._copy_number_background(screen))

    def _segments(self, screen: Screen, role: str) -> list[Segment]:
        """Gains or losses grouped by their patients alone."""
        if not len(screen):
            return []
        background, calls = self._copy_number_background(screen)
        if role:
            wide = np.full_like(background.sigma, self.hyper.grouped_sigma)
            background = replace(background, sigma=wide)
        ones = np.ones(len(calls))
        log_bf = excess(background, calls, ones, ones, self.hyper).frequency
        return segments(calls, log_bf, role, self.hyper)

    def _add_fusions(self, screen: Screen, listed: Flags) -> None:
        assayed = listed.copy()
        assayed[screen.gene] = self.altered[screen.gene] = True
        unseen = 0 if listed.any() else max(self.hyper.exome_genes - int(assayed.sum()), 0)
        self.expected_patients += assayed * len(screen.most_disruptive()) / (assayed.sum() + unseen)
        self.assayed |= assayed
        room = self.hyper.exome_genes - int(self.assayed.sum())
        self.unseen = max(min(max(self.unseen, unseen), room), 0)

    def _add_background(self, background: Background, screen: Screen) -> None:
        self.assayed |= background.assayed
        self.altered[screen.gene[screen.altering]] = True
        self.expected_patients += background.expected_patients(screen)
        room = self.hyper.exome_genes - int(self.assayed.sum())
        self.unseen = max(self.unseen, min(int(background.unseen), room))
