"""Sentences that tell the user what a ranking used and what it lacked."""

from collections.abc import Mapping

import numpy as np

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Floats, Inputs, Names
from oncowalk.model.alterations import NONSYNONYMOUS
from oncowalk.model.rankings import CANDIDATE, DRIVER
from oncowalk.ranking.driver_model.evidence import Evidence

_NOTABLE_SHARE = 0.05
_EVIDENCE = {
    "frequency_part": "patients altered",
    "truncation_part": "truncating variants",
    "hotspot_part": "recurrent residues",
}
_EVENTS = {"copy_number_part": "segments gained or lost", "fusion_part": "fusions"}
_PRIOR = {
    "atlas": "the atlas",
    "seed": "seeds",
    "network": "the network",
    "go": "GO terms",
    "coexpression": "differential coexpression",
}


def evidence_notes(inputs: Inputs, evidence: Evidence) -> list[str]:
    kinds = inputs.calls.kind
    used = [words for part, words in _EVIDENCE.items() if part in evidence.parts]
    parts = {segment.part for segment in evidence.segments}
    used += [words for part, words in _EVENTS.items() if part in parts]
    notes = [f"Evidence of selection: {', '.join(used) or 'none found'}."]
    notes += dict.fromkeys(evidence.notes)  # Each panel may give the same one.
    if not evidence.parts:
        return notes
    traits, variants = evidence.traits, NONSYNONYMOUS.mask(kinds).any()
    background = {
        "coding lengths": np.isfinite(traits.length[evidence.altered]).any(),
        "covariates": np.isfinite(traits.covariates[evidence.altered]).any(),
        "silent variants": (kinds == Kind.SILENT).any(),
    }
    known = ["each tumour's burden", *(words for words, there in background.items() if there)]
    notes.append(_used_and_not("Background", known, [w for w in background if w not in known]))
    if not background["coding lengths"]:
        notes.append(
            "Long genes may rank too high: add lengths with `oncowalk load gene-features`."
        )
    if variants and not traits.last_residue.any():
        notes.append("No variant gives a protein change, so recurrent residues were not sought.")
    return notes


def prior_note(weights: Mapping[str, float]) -> str:
    used = [f"{_PRIOR[name]} (weight {weight:.2f})" for name, weight in weights.items()]
    unused = [words for name, words in _PRIOR.items() if name not in weights]
    return _used_and_not("Prior", used or ["nothing from the graph"], unused)


def atlas_notes(likeness: tuple[Names, Floats] | None, left_out: Names) -> list[str]:
    """``likeness`` holds the cohorts used, and the shares from ``GenePrior.for_cohort``."""
    notes = []
    if likeness is not None:
        cohorts, shares = likeness
        closest = [at for at in np.argsort(-shares[1:])[:3] if shares[at + 1] >= _NOTABLE_SHARE]
        like = ", ".join(f"{cohorts[at]} ({shares[at + 1]:.0%})" for at in closest)
        count = _counted(len(cohorts), "cohort")
        notes.append(f"Atlas: {count}" + (f"; the most like this one: {like}." if like else "."))
    if len(left_out):
        notes.append(
            f"Left out of the atlas, as sharing tumours with this cohort: {', '.join(left_out)}."
        )
    return notes


def calls_note(call: Names, fdr: float) -> str:
    drivers, candidates = (
        _counted(call.tolist().count(word), word) for word in (DRIVER, CANDIDATE)
    )
    return f"Called {drivers} at a false-discovery rate of {fdr:.0%}, and {candidates}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _used_and_not(what: str, used: list[str], unused: list[str]) -> str:
    return f"{what}: {', '.join(used)}" + (f"; without {', '.join(unused)}." if unused else ".")
