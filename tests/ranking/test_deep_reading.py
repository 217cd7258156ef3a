"""The background where some tumours were read more deeply in some genes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.methods.oncowalk import OncowalkOptions, with_hyperparameters
from tests.ranking import planted_faults as faults
from tests.ranking.simulated_cohorts import Design, gene_names

DESIGN = Design(genes=4000, patients=200, burden=30, spread=0.3, suppressors=5, driven=0.1)
DRIVERS, DEEP = set(gene_names(5)), gene_names(25)


@cache
def deeply_read(share=0.4):
    random, inputs = np.random.default_rng(0), DESIGN.draw(0)
    calls = faults.with_reads(inputs.calls, random)
    lengths = inputs.features.column("coding_length", DEEP).astype(int)
    deep = faults.deep_reading(calls, calls, random, DEEP, lengths, fold=200, share=share)
    return replace(inputs, alterations=(deep,))


def ranked(inputs, **constants):
    ranking = with_hyperparameters(Hyperparameters(**constants)).rank(inputs, OncowalkOptions())
    said = [note for note in ranking.notes if "more deeply" in note]
    return set(ranking.genes[ranking.working["q_value"] < 0.1]), said


def test_drivers_that_deep_reading_hid_are_found_and_no_other_gene_is():
    hits, (note,) = ranked(deeply_read())
    assert hits == DRIVERS
    assert 65 <= int(note.split()[0]) <= 95
    assert len(ranked(deeply_read(), deep_min_genes=10_000)[0] & DRIVERS) < len(DRIVERS)


def test_genes_read_deeply_in_every_tumor_are_not_taken_for_drivers():
    hits, (note,) = ranked(deeply_read(share=1.0))
    assert note.startswith("200 patients")
    assert hits <= DRIVERS


@pytest.mark.parametrize("change", [{}, {"spread": 0.9}, {"hypermutators": 0.1}])
def test_evenly_read_cohorts_are_left_alone(change):
    assert not ranked(replace(DESIGN, **change).draw(1))[1]
