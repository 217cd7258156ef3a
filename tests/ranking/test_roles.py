"""A role is given only where the evidence supports it."""

import numpy as np
import pytest

from oncowalk.model import AlterationKind as Kind
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from oncowalk.ranking.driver_model.roles import roles
from tests.ranking.simulated_cohorts import Design, alterations

SCATTERED = list(range(20, 320, 20))


def role_of(missense, truncating=(), q_value=0.0, of_segment=""):
    """Of a gene of 500 residues with calls at these, each in another patient."""
    inputs = Design(genes=3000, patients=150, burden=10, hypermutators=0).draw(0)
    genome = Genome.of(inputs, DEFAULTS)
    gene = np.abs(inputs.features.column("coding_length", genome.genes) - 1500).argmin()
    residues = [*missense, *truncating]
    kinds = np.repeat([Kind.MISSENSE, Kind.NONSENSE], [len(missense), len(truncating)])
    planted = alterations(
        "variants", genome.genes, 150, gene, np.arange(len(residues)), kinds, residues
    )
    files = inputs.calls.of_calls(inputs.calls.gene != gene), planted
    evidence = Evidence.of(files, genome, inputs.features, DEFAULTS)
    size = len(genome.genes)
    return roles(evidence, np.full(size, q_value), np.full(size, of_segment, dtype=object))[gene]


@pytest.mark.parametrize(
    ("missense", "truncating", "role"),
    [
        ([12] * 20, [], "oncogene"),
        ([12] * 40, [50, 90], "oncogene"),
        ([12] * 10, SCATTERED, "suppressor"),
        (SCATTERED, [], ""),
        ([361] * 5 + [351, 351, 386, 386] + SCATTERED, [], ""),
        ([12] * 8, [90] * 2, ""),
    ],
    ids=["hotspot", "stray truncations", "truncated", "scattered", "loose", "conflicting"],
)
def test_roles_follow_the_calls(missense, truncating, role):
    assert role_of(missense, truncating) == role


def test_a_gene_that_is_not_significant_has_none():
    assert role_of([12] * 20, q_value=0.2, of_segment="oncogene") == ""


def test_variants_overrule_a_segment():
    assert role_of([], SCATTERED, of_segment="oncogene") == "suppressor"
    assert role_of([], of_segment="oncogene") == "oncogene"
