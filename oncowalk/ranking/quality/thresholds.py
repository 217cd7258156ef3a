"""Every constant of the checks on tumours."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

Share = Annotated[float, Field(ge=0, le=1)]


class Thresholds(BaseModel):
    """The constants that find related samples, panels and hypermutators, and that withhold roles.

    Each run stores them as JSON, and docs/quality.md has the rules that they enter.

    Examples
    --------
    >>> Thresholds(hypermutator_calls=1000).hypermutator_calls
    1000
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # Related samples
    related_genes: PositiveInt = 3
    """Fewest genes in which related samples share a variant."""
    rare_chance: Share = 1e-7
    """A stranger's chance of sharing as much, below which fewer genes will do."""
    related_growth: PositiveFloat = 1.1
    """Fewest such genes as a multiple of the root of the smaller sample's variants."""
    related_ample_genes: PositiveInt = 30
    """Such genes that are enough at any burden."""
    trunk_variants: PositiveInt = 2
    """Fewest shared variants that are a group's own, and that most of a sample's partners have."""
    related_share: Share = 0.12
    """Least weighted share of their variants that they have in common, beyond chance."""
    related_min_weight: Share = 0.25
    """Least weight in that share of a variant with many carriers."""
    germline_share: Share = 0.8
    """Least share of the smaller sample's variants where the shared ones look inherited."""
    mixed_share: Share = 0.05
    """That share from which two samples are partners, in the search for mixed samples."""
    mixed_link_share: Share = 0.25
    """Share of a mixed sample's variants that another must have to be joined to it."""
    related_false_pairs: PositiveFloat = 0.01
    """Pairs of strangers in a cohort that chance may be expected to make as alike."""
    unseen_strangers: PositiveFloat = 10.0
    """Strangers without a variant who are added to the cohort when its frequency is estimated."""
    hotspot_chance: PositiveFloat = 0.02
    """Carriers added to a variant for each patient with a call in its gene, up to one."""
    compared_carriers: PositiveInt = 4
    """How many of a variant's next carriers each carrier is compared with."""
    duplicate_variants: PositiveInt = 10
    """Fewest shared variants that overrule the names of two different patients."""
    duplicate_share: Share = 0.5
    """Least share of the smaller sample's variants that overrules them."""

    # Panels
    exome_genes: PositiveInt = 20_000
    """Genes that an exome covers."""
    exome_burden: PositiveFloat = 30.0
    """Genes with a call in an exome, while no patient is known to have one."""
    panel_min_genes: PositiveInt = 4
    """Fewest genes of an inferred panel."""
    panel_max_genes: PositiveInt = 2500
    """Most genes of a panel, with those estimated to have no call."""
    panel_patients: PositiveInt = 8
    """Fewest patients from whom a panel is inferred."""
    panel_novelty: Share = 0.65
    """Largest share of a panel's calls that are the only one in their gene."""
    panel_excess: PositiveFloat = 3.0
    """Least ratio of the patients confined to a panel's genes to those that one assay explains."""
    panel_p_value: Share = 0.001
    """Largest chance of so many confined patients; its inverse is the least Bayes factor."""
    burden_shape: PositiveFloat = 2.0
    """Shape of the negative binomial for an assay's burden."""
    panel_overlap: Share = 0.25
    """Share of their calls in a panel's genes from which a few other patients join it."""

    # Hypermutators
    hypermutator_calls: PositiveInt = 300
    """Fewest coding calls of a hypermutator's exome."""
    hypermutator_panel_calls: PositiveInt = 20
    """Fewest coding calls of a hypermutator on a panel."""
    hypermutator_fold: PositiveFloat = 5.0
    """Least multiple of the median burden that makes a hypermutator."""

    # Odd calls
    somatic_silent_share: Share = 0.35
    """Largest share of silent calls that somatic variants give."""
    silent_p_value: Share = 0.0001
    """Binomial chance, at that share, below which calls look inherited."""
    low_vaf: Share = 0.1
    """Median allele fraction below which a tumour is named."""

    # Roles
    oncogene_hotspot_share: Share = 0.2
    """Share of its `frequency_part` that an oncogene's `hotspot_part` must exceed."""
    ample_hotspots: PositiveFloat = 5.0
    """`hotspot_part` that is enough at any frequency."""
    ample_truncations: PositiveFloat = 10.0
    """Log Bayes factor for selected truncations that outweighs any `hotspot_part`."""


THRESHOLDS = Thresholds()
