"""Reduce cohorts' variants to an atlas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oncowalk.errors import MissingDataError
from oncowalk.model import Alterations, Atlas, Floats, Inputs, names
from oncowalk.model.atlas import Residues, Selected, Tumors
from oncowalk.ranking.driver_model.atlas.overlap import repeated, sketches
from oncowalk.ranking.driver_model.atlas.patterns import recurrent
from oncowalk.ranking.driver_model.evidence import Evidence, Genome
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS, Hyperparameters
from oncowalk.ranking.driver_model.likelihood import log_marginal
from oncowalk.ranking.driver_model.roles import roles
from oncowalk.ranking.driver_model.verdict import q_values
from oncowalk.ranking.quality import checked

_LARGEST = np.finfo(np.float16).max


def summarize(
    name: str, inputs: Inputs, hyper: Hyperparameters = DEFAULTS
) -> tuple[Atlas, tuple[str, ...]]:
    """An atlas of one cohort, and the serious findings of its quality control.

    Parameters
    ----------
    name
        The cohort's name in the atlas.
    inputs
        Its alterations, of which only the variants count, and any gene features and catalog.
    hyper
        The model's constants.

    Examples
    --------
    >>> passengers = [(f"G{number}", f"s{number % 40}") for number in range(2000)]
    >>> calls = Alterations.from_pairs(passengers + [("KRAS", f"s{n}") for n in range(30)])
    >>> atlas, _ = summarize("PAAD", Inputs(alterations=(calls,)))
    >>> atlas.genes[atlas.selected.gene].tolist()
    ['KRAS']
    """
    files = tuple(file for file in inputs.alterations if file.assay == "variants")
    if not any(file.altering.any() for file in files):
        raise MissingDataError(f"{name} has no variant that alters a protein to give the atlas.")
    inputs, warnings = checked(replace(inputs, alterations=files))
    genome = Genome.of(inputs, hyper)
    evidence = Evidence.of(inputs.alterations, genome, inputs.features, hyper)
    q_value = q_values(evidence.log_bf, evidence.assayed, evidence.unseen)
    role = roles(evidence, q_value, np.full(len(q_value), "", dtype=object))
    chosen = np.flatnonzero(q_value < hyper.selected_q).astype(np.int32)
    patients = inputs.calls.patients_with(genome.genes[chosen]).astype(np.int32)
    counts, expected = evidence.tallies
    sites, tumors = evidence.sites, Alterations.joined(files)
    limit = hyper.atlas_max_log_bf
    rows = {
        "log_bf": np.clip(evidence.selected_log_bf, -limit, limit),
        "fast": _fast(evidence) - np.maximum(evidence.selected_log_bf - limit, 0),
        "missense_led": evidence.missense_led * (evidence.selected_log_bf > 0),
        "silent": counts[0],
        "expected_silent": expected[0],
        "placed": sites.totals(len(q_value)),
    }
    atlas = Atlas(
        names([name]),
        genome.genes,
        Selected(0 * chosen, chosen, q_value[chosen], role[chosen], patients),
        Residues(0 * sites.gene, sites.gene, sites.residue, sites.hits.astype(np.float32)),
        Tumors(np.zeros(len(tumors.samples), np.int32), tumors.samples.patient, sketches(tumors)),
        **{
            key: row.clip(-_LARGEST, _LARGEST).astype(np.float16)[None] for key, row in rows.items()
        },
    )
    return atlas, warnings


def _fast(evidence: Evidence) -> Floats:
    factors = np.array([factor for factor, _ in evidence.hyper.fast_genes])[:, None]
    found = np.zeros((len(factors), len(evidence.assayed)))
    for fit in evidence.fits:
        it = fit.background
        calls, expected = it.counts.sum(axis=0), it.expected.sum(axis=0)
        faster = calls * np.log(factors) + log_marginal(calls, factors * expected, it.sigma)
        found += fit.on_genome(faster - log_marginal(calls, expected, it.sigma))
    return found.round(1)  # They are stored, and this halves their size.


def pooled(parts: Sequence[Atlas], hyper: Hyperparameters = DEFAULTS) -> Atlas:
    """The cohorts together, less any that repeats another, and less residues too rare to matter.

    Parameters
    ----------
    parts
        From :func:`summarize`; at least one.
    hyper
        The model's constants.
    """
    atlas = Atlas.joined(parts)
    atlas = atlas.of_cohorts(~repeated(atlas))
    return replace(atlas, residues=recurrent(atlas.residues, hyper))
