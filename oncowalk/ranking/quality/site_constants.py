"""Every constant of the search for artefacts among recurrent sites."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt

Share = Annotated[float, Field(ge=0, le=1)]
Probability = Annotated[float, Field(gt=0, lt=1)]
Weights = tuple[PositiveFloat, ...]


class SiteConstants(BaseModel):
    """The constants that tell artefacts from hotspots.

    Each run stores them as JSON, and docs/artefacts.md has the equations that they enter.

    Examples
    --------
    >>> SiteConstants(lone_posterior=0.5).lone_posterior
    0.5
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # Hotspots
    hotspot_rates: tuple[PositiveFloat, PositiveFloat] = (0.15, 0.6)
    """Least and most h, where h·P / (n·(n − 1)) hotspots have n of P patients."""
    hotspot_rate_shape: PositiveFloat = 4.0
    """Shape of the gamma prior on h."""
    hotspot_kinds: Weights = (0.03, 0.005, 0.75, 0.03, 0.08, 0.07, 0.03, 0.002, 0.003)
    """Share of hotspots of each kind, from non-coding to start lost."""
    hotspot_carriers: Weights = (0.27, 0.54, 0.06, 0.03, 0.1)
    """Shares whose carriers follow nothing, √burden, burden, indels and like substitutions."""
    clonal_vaf: Probability = 0.5
    """A hotspot's calls are its tumour's, weighted by allele fraction up to this."""
    hotspot_vafs: Weights = (0.8, 0.15, 0.05)
    """Shares of its calls that are so weighted, unweighted, and at any fraction."""

    # The gene's other calls
    driver_share: Probability = 0.002
    """Prior chance that a gene is selected at many sites."""
    lone_share: Probability = 0.4
    """Share of hotspots that lie in no such gene."""
    driver_omegas: Weights = (3.0, 10.0, 30.0)
    """Factors by which such a gene has more altering sites, equally likely."""
    least_support: float = -2.0
    """Floor on the log Bayes factor from a gene's altering and silent sites."""
    shared_residue_share: Share = 0.5
    """Share of missense hotspots whose residue has another change in a single patient."""
    least_trust: Share = 0.5
    """Such a change counts if its tumour's calls have at least this weight as support."""
    neighbor_odds: NonNegativeFloat = 10.0
    """Bayes factor, less 1, that each other sure hotspot adds to its gene."""
    quiet_quantile: Share = 0.25
    """Tumours with more recurrent silent sites than this quantile count for less there."""
    min_silent_share: Share = 0.03
    """Below this share of coding calls, silent calls are taken to be missing."""

    # Chance
    sites_per_gene: PositiveFloat = 500.0
    """Equally mutable sites in a gene, which sets the least rate of chance recurrence."""
    chance_growth: NonNegativeFloat = 1.5
    """Sites with n + 1 patients over those with n grow as this power of n."""
    chance_max_ratio: Probability = 0.5
    """Most that this ratio can be."""
    slippage_tail: PositiveFloat = 3.0
    """For frameshifts that most is n / (n + this)."""
    even_change_share: Share = 0.2
    """Share of coincidences that follow the cohort's spectrum, and not its square."""
    pseudocount: PositiveFloat = 10.0
    """Calls or sites by which each histogram is shrunk towards the cohort's."""

    # Artefacts
    vaf_edges: Weights = (0.03, 0.05, 0.08, 0.12, 0.18, 0.27, 0.4, 0.6, 0.8)
    """Edges of the bins of allele fraction."""
    germline_vafs: Weights = (0.002, 0.002, 0.002, 0.005, 0.01, 0.02, 0.08, 0.33, 0.15, 0.4)
    """Share of a germline variant's calls in each bin."""
    low_vafs: Weights = (0.2, 0.2, 0.25, 0.2, 0.1, 0.04, 0.01, 0.003, 0.001, 0.001)
    """Share of the calls of a site of misread or misplaced reads in each bin."""
    atypical_share: Probability = 0.05
    """Share of those two sorts of site whose fractions are like any other call's."""
    depth_edges: Weights = (0.125, 0.25)
    """Edges of the bins of depth, over the cohort's median."""
    silent_edges: Weights = (0.5, 2.5, 8.5)
    """Edges of the bins of the number of other silent sites in the gene."""
    company_bases: PositiveInt = 50
    """A call has company if its patient has another within this many bases."""
    company_shares: tuple[Probability, Probability] = (0.01, 0.15)
    """Share of real sites, and a priori of artefacts, where half the calls have company."""
    tail_powers: Weights = (2.0, 2.5, 3.0, 4.0, 5.0)
    """Powers α, where an artefact has n patients with a chance that goes as 1 / n^α."""
    patient_bands: tuple[PositiveInt, ...] = (2, 4, 8, 16)
    """Upper ends of the bands of n within which silent sites limit the altering artefacts."""
    silent_slack: NonNegativeFloat = 0.3
    """Silent sites allowed for in each band, beyond those seen and their square root."""
    least_sites: PositiveFloat = 0.1
    """Sites that each sort of artefact has before any is seen."""
    carrier_pseudocount: PositiveFloat = 1.0
    """Artefacts that each patient is presumed to carry."""
    carrier_correlation: Share = 0.05
    """ρ for a site's patients, n of which count as n / (1 + (n − 1)·ρ)."""
    vaf_correlation: Share = 0.2
    """ρ for its allele fractions."""
    rounds: PositiveInt = 20
    """Rounds of expectation and maximisation."""

    # Verdicts
    many_patients: PositiveInt = 4
    """Patients from which one site can make its gene significant."""
    lone_posterior: Probability = 0.4
    """Chance of being an artefact above which such a site is flagged."""
    rare_posterior: Probability = 0.7
    """The same for a site with fewer patients."""
    supported_posterior: Probability = 0.9
    """The same for any site whose gene's other calls show selection."""
    supported_log_odds: float = 1.0
    """The `gene_support` above which they do."""
    fewest_sites: int = 4
    """A sort of artefact flags nothing unless it would flag this many sites."""
    batch_enrichment: PositiveFloat = 1.5
    """How much likelier, for each call, shared carriers must be than burden makes them."""
    batch_sites: PositiveInt = 3
    """Fewest of a batch's sites that a tumour of the batch carries."""
    center_share: Share = 0.9
    """Share of a batch's calls from one centre at which the centre is named."""
    serious_sites: PositiveInt = 3
    """Altering sites with many patients from which a finding is serious."""


SITE_CONSTANTS = SiteConstants()
