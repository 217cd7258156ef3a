"""Every constant of the driver model."""

from typing import Annotated, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

Share = Annotated[float, Field(ge=0, le=1)]
Probability = Annotated[float, Field(gt=0, lt=1)]
_Pair = tuple[Probability, Probability]
_Side = tuple[Probability, Probability, NonNegativeFloat]
Normal = tuple[float, PositiveFloat]
"""A mean and a standard deviation."""


class Hyperparameters(BaseModel):
    """The constants of the ``oncowalk`` method, which each run stores as JSON.

    docs/oncowalk-method.md has the equations that they enter. Only the tolerances and grids of
    numerical routines are set elsewhere.

    Examples
    --------
    >>> varied = Hyperparameters(hotspot_share=0.3)
    >>> varied.hotspot_share, varied.unselected_share
    (0.3, 0.2)
    >>> Hyperparameters.model_validate_json(varied.model_dump_json()) == varied
    True
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # The genes tested
    exome_genes: PositiveInt = 20_000
    """Genes in an exome: the most that are tested when those without a call are not listed."""
    min_listed_share: Share = 0.5
    """Share of the altered genes that a list of coding genes must hold to be used."""

    # Background rate
    covariates: tuple[str, ...] = (
        "expression",
        "replication_time",
        "noncoding_mutation_rate",
        "gc_content",
        "hic_compartment",
        "gene_density",
        *(f"pc{number}" for number in range(1, 21)),
    )
    """Gene features that enter the background regression, as standardised ranks."""
    squared_covariates: NonNegativeInt = 2
    """How many of the loaded covariates, from the first, also enter squared."""
    rate_scale: PositiveFloat = 4.0
    """Factor on the covariates that are log rates, to give them about the spread of the ranks."""
    typical_length: PositiveFloat = 1500.0
    """Coding length, in bases, of a gene whose length is unknown."""
    log_length_sd: NonNegativeFloat = 0.75
    """SD of log coding length, which widens σ for a gene of unknown length."""
    ridge: PositiveFloat = 10.0
    """Ridge penalty on the slopes of the regression of all coding calls."""
    class_ridge: PositiveFloat = 100.0
    """Ridge penalty on each class's departure from that regression."""
    overdispersion: NonNegativeFloat = 0.2
    """φ in the regressions' variance, μ + φ·μ²."""
    residual_cap: PositiveFloat = 3.0
    """c in the cap on a gene's residual in the regressions, c·(1 + √μ + μ)."""
    sigma_grid: tuple[PositiveFloat, PositiveFloat, PositiveInt] = (0.2, 2.0, 13)
    """The lowest and highest σ, and the number of values on a geometric grid."""
    sigma_mixture: tuple[tuple[PositiveFloat, PositiveFloat], ...] = (
        (1.0, 0.995),
        (4.0, 0.003),
        (20.0, 0.0015),
        (150.0, 0.0005),
    )
    """Pairs of ω and its share of genes, which allow for drivers while σ is fitted."""
    sigma_tolerance: NonNegativeFloat = 0.5
    """The next wider σ is preferred unless it loses this much log likelihood."""
    indel_pseudocount: PositiveFloat = 20.0
    """Calls' worth of shrinkage of a tumour's indel share towards the cohort's."""

    # Deep reading
    deep_factors: tuple[PositiveFloat, ...] = (4.0, 12.0, 36.0)
    """Factors by which deep reading may multiply a gene's silent calls, equally likely."""
    deep_overdispersion: PositiveFloat = 0.25
    """Least φ for a gene's silent calls in that test; a wide σ raises it."""
    deep_gene_shares: tuple[Probability, Probability] = (0.005, 0.2)
    """Share of genes read deeply: where its fit starts, and the most it can be."""
    deep_min_genes: PositiveInt = 5
    """Fewest such genes for which deeply read patients are sought."""
    deep_min_genes_alike: PositiveInt = 15
    """Fewest for which calls are weighed down even though no patients stand out."""
    deep_burden_power: NonNegativeFloat = 0.25
    """A deeply read patient's extra calls grow as this power of burden."""
    deep_log_ratio: NonNegativeFloat = 8.0
    """Log likelihood that two sorts of patient must gain over one."""
    deep_exempt_share: Share = 0.02
    """Calls keep their weight at a residue that this share of patients, and two, have altered."""
    deep_margin: NonNegativeFloat = 2.5
    """SDs by which altering calls must exceed what deep reading explains to count in full."""

    # Frequency and truncation
    omegas: tuple[PositiveFloat, ...] = (1.0, 3.0, 9.0, 27.0, 81.0, 243.0)
    """Factors ω by which selection may multiply a rate."""
    missense_weights: tuple[PositiveFloat, ...] = (1.0, 1.0, 0.6, 0.3, 0.1, 0.05)
    """Prior weight of each ω for missense variants."""
    truncating_weights: tuple[PositiveFloat, ...] = (0.5, 0.5, 1.0, 1.0, 0.5, 0.2)
    """Prior weight of each ω for truncating variants."""
    unselected_share: Probability = 0.2
    """Share of drivers that a given cohort does not select."""
    burden_power: NonNegativeFloat = 0.5
    """A tumour's chance of a selected call grows as this power of its burden."""
    burden_linked_share: Probability = 0.05
    """Share of drivers whose calls follow burden fully."""
    neutral_mixture: tuple[tuple[PositiveFloat, PositiveFloat, PositiveFloat], ...] = (
        (1.0, 1.0, 0.96),
        (1.3, 1.3, 0.02),
        (1.0, 1.5, 0.02),
    )
    """Missense ω, truncating ω and their share of neutral genes."""
    giant_sigmas: NonNegativeFloat = 3.7
    """A giant gene's log rate lies this many σ above its expectation."""
    giant_share: Probability = 1e-4
    """Chance that a gene of unknown length is a giant."""
    event_residues: int = 10
    """A patient's altering calls in a gene are one event if no more residues part them."""
    repeated_truncation_power: Share = 0.5
    """n truncations at one residue count as n to this power."""

    # Hotspots
    neutral_concentration: PositiveFloat = 0.3
    """Dirichlet concentration for each residue of a neutral gene."""
    hotspot_concentrations: tuple[PositiveFloat, ...] = (10.0, 50.0, 200.0)
    """Total Dirichlet concentrations of a gene with hotspots, equally likely."""
    hotspot_share: Probability = 0.15
    """Share of drivers that have hotspots."""
    default_residues: PositiveFloat = 250.0
    """Residues of a protein whose length is unknown, in the hotspot test."""
    hotspot_floor: NonNegativeFloat = 2.0
    """Hits that any residue may have without being a hotspot."""
    hotspot_fold: NonNegativeFloat = 20.0
    """Further hits that it may have, as a multiple of its gene's hits for each residue."""
    hotspot_mutability: PositiveFloat = 10.0
    """How much faster than the gene's other residues a hotspot may mutate without selection."""

    # Copy number
    copy_number_sigma: PositiveFloat = 0.5
    """σ for a 0/1 matrix's gains and losses; selected segments would inflate a fitted one."""
    copy_number_min_expected: PositiveFloat = 0.5
    """Fewest gains or losses expected of a gene."""
    segment_overlap: Share = 0.5
    """Overlap with a peak that joins a gene to its segment, from chance (0) to complete (1)."""
    target_min_probability: Share = 0.2
    """Chance of being a segment's target from which a runner-up shares its evidence."""
    segment_share: Probability = 0.5
    """Weight of a segment's Bayes factor, against 1, in its target's q-value."""
    target_odds: tuple[PositiveFloat, PositiveFloat] = (0.0005, 0.02)
    """Odds of driving a gain, loss or fusion: added for each gene, and most from the prior."""
    located_min_probability: Share = 0.02
    """The same as `target_min_probability`, for a peak or a fused pair."""
    fusion_sure_probability: Share = 0.95
    """From this probability, a gene takes the whole evidence of a fused pair that it leads."""
    linkage_limits: tuple[Share, PositiveFloat, Probability] = (0.3, 2.5, 0.01)
    """To join another: a segment's share of patients in it, the fold over chance, the p-value."""
    pooled_panel_share: Share = 0.7
    """Panels' gains and losses are tested together if each holds this share of their genes."""
    grouped_sigma: PositiveFloat = 0.7
    """σ for gains and losses that are grouped by their patients, as some will be arm-level."""
    peak_sigma: PositiveFloat = 0.3
    """σ of a region's rate of focal events."""
    arm_shares: tuple[Share, Share] = (0.75, 0.5)
    """Share of an arm's genes from which a gain or loss is arm-level; and the same on a panel."""
    distinct_event_share: Share = 0.2
    """Distinct spans for each event, below which their ends are too coarse to place a peak."""
    arm_end_share: Share = 0.015
    """Share of an arm's genes, at either end, in which an event counts as reaching that end."""
    event_patterns: tuple[tuple[Share, Share], ...] = ((1.0, 0.0), (0.3, 0.4), (0.05, 0.8))
    """A driver's share of deep events, and the power of length by which its events are longer."""
    event_gap_bases: tuple[PositiveFloat, PositiveFloat] = (5e6, 2e7)
    """A wider gap parts a patient's gains or losses: by coordinates, and by bands."""
    event_pseudocount: NonNegativeFloat = 50.0
    """Events added to a cohort's in the background of peaks."""
    fragile_gene_bases: tuple[PositiveFloat, PositiveFloat] = (60000.0, 800000.0)
    """Gene length from which a deletion within it says less, and that presumed if unknown."""
    fragile_odds: PositiveFloat = 0.005
    """Odds that a gene lies where small or alike events recur without selection."""
    peak_share: Probability = 0.2
    """Share of drivers that focal gains select, and likewise losses."""
    peak_resolution: tuple[Share, PositiveFloat, Probability] = (0.2, 24.0, 0.45)
    """Of a gap to a peak's log Bayes factor: the share ignored, the most kept, the share kept."""
    read_through_bases: PositiveFloat = 200000.0
    """Genes in tandem that lie closer may be joined by a read-through."""
    fusion_distances: tuple[PositiveFloat, PositiveFloat] = (1000000.0, 10000000.0)
    """Bases that part near, local and distant pairs of fused genes."""
    fusion_repeat_chances: tuple[_Pair, _Pair, _Pair] = ((0.1, 0.3), (0.03, 0.15), (0.01, 0.1))
    """For each, a passenger pair's chance of a second patient, and of each further one."""
    fusion_pseudocount: PositiveFloat = 100.0
    """Pairs added to each sort, when the cohort corrects those chances."""
    fusion_share: Probability = 0.1
    """Share of drivers that fusions select."""
    fusion_sides: tuple[_Side, _Side] = ((0.25, 0.3, 1.0), (0.75, 0.1, 8.0))
    """For 5' and 3': share of drivers, a passenger's chance of more partners, most that count."""
    promoter_swap: tuple[PositiveInt, Share, Probability] = (3, 0.33, 0.05)
    """Patients, and share of a pair's, out of frame from which its 5' claim takes this factor."""
    fusion_partner_chance: Probability = 0.6
    """A driver's chance of another partner."""
    companion_shuffles: NonNegativeInt = 12
    """Sorts of a 0/1 matrix's rows in the search for each gene's companion."""
    companion_overlap: Share = 0.7
    """Share of a companion's patients in whom the gene must be altered too."""
    companion_fdr: Share = 0.05
    """Most that chance may explain of the genes that share one set of patients."""

    # Prior
    source_odds: PositiveFloat = 1e-3
    """Prior odds that a gene is selected, when it is weighed as a source."""
    seed_drivers: NonNegativeFloat = 10.0
    """Drivers that a seed list is presumed to hold, however long it is."""
    seed_max_odds: NonNegativeFloat = 0.25
    """Most that being a seed adds to a source's prior odds."""
    source_min_weight: Share = 0.02
    """A source's chance of being selected counts as 0 below this."""
    second_step_share: Share = 0.75
    """Weight of walks of two steps, against those of one."""
    network_pseudocount: PositiveFloat = 5.0
    """Typical sources added to both sides of the network's ratio."""
    go_term_sizes: tuple[PositiveInt, PositiveInt] = (10, 3000)
    """Fewest and most genes of a GO term that is used."""
    coexpression_q: Share = 0.05
    """`q_change` below which a pair is differential."""
    coexpression_pseudocount: PositiveFloat = 5.0
    """Pairs added to both sides of the coexpression ratio."""
    length_weight: float = 2.0
    """Fixed weight of log coding length."""
    length_limits: tuple[PositiveFloat, PositiveFloat] = (300.0, 8000.0)
    """Bases between which coding length is held in the prior."""
    seed_weight_prior: Normal = (2.5, 1.0)
    """Mean and SD of the weight of being a seed."""
    network_weight_prior: Normal = (1.0, 0.25)
    """Mean and SD of the network's weight."""
    go_weight_prior: Normal = (1.1, 0.2)
    """Mean and SD of GO's weight."""
    coexpression_weight_prior: Normal = (0.1, 0.2)
    """Mean and SD of coexpression's weight."""
    expected_drivers: PositiveFloat = 20.0
    """Drivers expected in a cohort, which centres the baseline's prior."""
    baseline_pseudocount: NonNegativeFloat = 100.0
    """Genes added to those assayed in the baseline's prior, for small panels."""
    baseline_prior: Normal = (-1.0, 2.0)
    """Mean and SD of the baseline, less the log of the expected share of drivers."""

    # Atlas
    atlas_max_log_bf: PositiveFloat = 12.0
    """Most that one cohort's log Bayes factor counts, either way."""
    atlas_breadths: tuple[Probability, Probability, PositiveInt] = (0.033, 0.7, 4)
    """The lowest and highest breadth θ of a cancer gene, and the values on a geometric grid."""
    fast_genes: tuple[tuple[PositiveFloat, Probability], ...] = (
        (2.0, 0.03),
        (4.0, 0.005),
        (8.0, 0.001),
        (20.0, 0.0003),
    )
    """Factors by which a gene's background may be too low in every cohort, and their shares."""
    cancer_gene_prior: Normal = (-5.3, 1.0)
    """Mean and SD of a typical gene's log odds of being a cancer gene."""
    cancer_gene_weights: tuple[tuple[str, float], ...] = (
        ("network", 0.35),
        ("degree", 0.45),
        ("go", 0.7),
        ("coding_length", 0.25),
        ("loeuf", 0.5),
    )
    """Mean weight of each standardised measure in those log odds."""
    cancer_gene_weight_sd: PositiveFloat = 0.3
    """SD of those weights."""
    atlas_floor: Probability = 1e-5
    """Added to each gene's chance of being selected in a further cancer."""
    atlas_likeness_prior: tuple[PositiveFloat, PositiveFloat] = (5.0, 0.1)
    """Drivers' worth of belief that a cohort is like cancers at large, and like each of them."""
    atlas_weight_prior: Normal = (1.15, 0.1)
    """Mean and SD of the atlas's weight."""
    atlas_graph_share: Share = 0.4
    """Factor on the mean weights of the network and GO, which the atlas's part holds already."""
    atlas_rate_pseudocount: PositiveFloat = 10.0
    """Calls added to a gene's observed and expected silent calls in the atlas."""
    atlas_vote_prior: Probability = 0.05
    """Prior chance that a cohort selects a gene, when it votes on that gene's class of variant."""
    atlas_residue_pseudocount: PositiveFloat = 10.0
    """Hits away from its hotspots that are added to each gene's in the atlas."""
    atlas_hotspot_share: Probability = 0.5
    """Share of cancers that select a gene at the residues where the atlas's do."""

    # Probability and calls
    probability_mixture: tuple[tuple[Share, PositiveFloat, PositiveFloat], ...] = (
        (0.0, 0.2, 3.0),
        (0.5, 0.4, 6.0),
        (1.0, 1.0, 15.0),
    )
    """Powers of the prior, each with its hyperprior's strength and the drivers that it expects."""
    probability_max_prior: PositiveFloat = 10.0
    """Most by which a gene's log prior counts above the median."""
    probability_max_odds: PositiveFloat = 3.0
    """Highest prior odds that a gene is selected."""
    call_min_log_bf: float = 0.0
    """Log Bayes factor that the cohort's own calls must exceed for a gene to be called."""
    call_min_patients: PositiveInt = 2
    """Fewest patients in whom a called gene is altered."""
    driver_fdr: Share = 0.1
    """Most that the drivers' mean chance of not being selected may be."""
    driver_min_probability: Share = 0.5
    """Least probability of a driver, however certain the others are."""
    candidate_min_probability: Share = 0.1
    """Least probability of a candidate."""
    call_probability_from: Share = 0.01
    """Least probability of a gene whose calls are each given a probability."""
    oncogene_hit_share: Share = 0.25
    """Share of its missense hits at hotspots from which a gene's truncations are doubted."""
    oncogene_truncation_odds: Share = 0.001
    """Factor on the prior odds that such a gene's truncations are selected."""

    # Labels
    role_log_bf: float = 3.0
    """Log Bayes factor above which a gene may be given a role."""
    oncogene_log_bf: float = 1.0
    """`hotspot_part` above which that role is oncogene."""
    suppressor_log_bf: float = 2.0
    """Log Bayes factor for selected truncations above which it is suppressor."""
    suppressor_min_share: Share = 0.15
    """Share of a suppressor's non-silent calls that must be truncating."""
    selected_q: Share = 0.1
    """q-value below which a gene counts in the run's `selected_genes`."""

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        if len(self.omegas) < 2 or self.omegas[0] != 1:
            raise ValueError("omegas must be 1 and then at least one more")
        if not len(self.omegas) == len(self.missense_weights) == len(self.truncating_weights):
            raise ValueError("missense_weights and truncating_weights need an entry for each omega")
        if not self.sigma_mixture or self.sigma_mixture[0][0] != 1:
            raise ValueError("sigma_mixture must start with the neutral genes, whose ω is 1")
        return self


DEFAULTS = Hyperparameters()
