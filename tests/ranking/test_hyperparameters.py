"""The driver model's constants: documented, stored, and the only ones that it uses."""

import inspect
import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Coexpression, GeneFeatures, Inputs, Network, Ontology, names
from oncowalk.ranking import rank
from oncowalk.ranking.driver_model.atlas.summary import pooled, summarize
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS, Hyperparameters
from oncowalk.ranking.methods.oncowalk import OncowalkOptions, with_hyperparameters
from tests.ranking.simulated_cohorts import Design, alterations, gene_names, with_segments
from tests.ranking.test_atlas import atlas, members
from tests.ranking.test_deep_reading import deeply_read
from tests.ranking.test_rearrangements import on_panels, rearranged

MANUAL = Path(__file__).parents[2] / "docs" / "hyperparameters.md"
SIZE = 600


@cache
def study():
    """Every sort of input that the model reads, with some genes' lengths unknown."""
    random, genes = np.random.default_rng(0), gene_names(SIZE)
    design = Design(genes=SIZE, patients=100, burden=8, oncogenes=3, suppressors=3)
    inputs = design.draw(0)
    gains, shared = (with_segments(random, SIZE, 100, {peak: 0.4}) for peak in (200, 400))
    network = Network.from_pairs(genes[random.integers(SIZE, size=(2000, 2))])
    q_change = random.random(len(network)) ** 2
    pairs = (network.genes, network.source, network.target, q_change < 0.05, *[q_change] * 5)
    terms, links = names(f"GO:{number}" for number in range(20)), np.int32([])
    annotations = (np.arange(SIZE), random.integers(20, size=SIZE), np.zeros(SIZE, dtype=int))
    return replace(
        inputs,
        alterations=(
            *inputs.alterations,
            alterations("copy-number", genes, 100, *gains, Kind.AMPLIFICATION),
            alterations("matrix", genes, 100, *shared, Kind.UNSPECIFIED),
        ),
        features=inputs.features.renamed(np.where(np.arange(SIZE) % 20, genes, "")),
        seeds=genes[:12:2],
        network=network,
        coexpression=Coexpression(*pairs),
        ontology=Ontology(
            terms, terms, terms, links, links, links > 0, genes, *annotations, names(["IDA"])
        ),
    )


def test_the_manual_lists_every_hyperparameter_with_its_default_and_meaning():
    section = MANUAL.read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \| (.*) \|$", section, re.MULTILINE)
    defaults = DEFAULTS.model_dump(mode="json")
    meanings = re.findall(r'^    """(.*)\."""$', inspect.getsource(Hyperparameters), re.MULTILINE)
    assert [(name, json.loads(value), meaning) for name, value, meaning in rows] == list(
        zip(defaults, defaults.values(), meanings, strict=True)
    )


def test_the_model_reads_every_hyperparameter():
    used = set()

    class Watched(Hyperparameters):
        def __getattribute__(self, name):
            used.add(name)
            return super().__getattribute__(name)

    pooled([summarize("other", members()["lung"], Watched())[0]], Watched())
    rates = GeneFeatures(gene_names(SIZE), names(["mu_syn"]), np.ones((SIZE, 1)))
    features = GeneFeatures.joined([study().features, rates])
    with_atlas = replace(study(), atlas=atlas(), features=features)
    events = rearranged(), Inputs(alterations=tuple(on_panels()))
    for inputs in (study(), with_atlas, deeply_read(), deeply_read(share=1.0), *events):
        with_hyperparameters(Watched()).rank(inputs, OncowalkOptions())
    assert set(Hyperparameters.model_fields) - used == set()


@pytest.mark.parametrize(
    ("change", "column"),
    [
        ({"omegas": (1, 2, 4, 8, 16, 32)}, "frequency_part"),
        ({"hotspot_share": 0.5}, "hotspot_part"),
        ({"copy_number_sigma": 0.3}, "copy_number_part"),
        ({"second_step_share": 0.1}, "network_part"),
        ({"go_weight_prior": (2, 0.1)}, "go_part"),
    ],
)
def test_a_varied_hyperparameter_acts_and_is_recorded_for_that_ranking_only(change, column):
    varied = Hyperparameters(**change)
    changed = with_hyperparameters(varied).rank(study(), OncowalkOptions())
    usual = rank(study())
    assert not np.allclose(changed.working[column], usual.working[column])
    for ranking, hyper in ((changed, varied), (usual, DEFAULTS)):
        assert Hyperparameters.model_validate_json(ranking.facts["hyperparameters"]) == hyper


@pytest.mark.parametrize(
    "change",
    [
        {"hotspot_share": 1.5},
        {"hotspot_shares": 0.5},
        {"omegas": (1, 3)},
        {"omegas": (2, 3, 4, 5, 6, 7)},
        {"sigma_mixture": ((4, 1),)},
    ],
)
def test_impossible_hyperparameters_are_refused(change):
    with pytest.raises(ValidationError):
        Hyperparameters(**change)
