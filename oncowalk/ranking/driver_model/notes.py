"""Sentences that tell the user what a ranking used and what it lacked."""

from collections.abc import Mapping

import numpy as np

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Inputs
from oncowalk.model.alterations import NONSYNONYMOUS
from oncowalk.ranking.driver_model.evidence import Evidence

_EVIDENCE = {
    "frequency_part": "patients altered",
    "truncation_part": "truncating variants",
    "hotspot_part": "recurrent residues",
}
_PRIOR = {
    "seed": "seeds",
    "network": "the network",
    "go": "GO terms",
    "coexpression": "differential coexpression",
}


def evidence_notes(inputs: Inputs, evidence: Evidence) -> list[str]:
    kinds = inputs.calls.kind
    used = [words for part, words in _EVIDENCE.items() if part in evidence.parts]
    used += ["segments gained or lost"] * bool(evidence.segments)
    notes = [f"Evidence of selection: {', '.join(used) or 'none found'}.", *evidence.notes]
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


def _used_and_not(what: str, used: list[str], unused: list[str]) -> str:
    return f"{what}: {', '.join(used)}" + (f"; without {', '.join(unused)}." if unused else ".")
