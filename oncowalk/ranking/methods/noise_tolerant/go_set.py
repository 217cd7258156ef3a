"""The GO set of Nie & Yu: the genes that share the seeds' processes, or a hallmark of cancer."""

import re
from dataclasses import dataclass, replace

import numpy as np

from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import EnrichedTerms, Flags, Floats, Index, Names, Ontology, names, positions
from oncowalk.ranking.numerics.enrichment import (
    BIOLOGICAL_PROCESS,
    MAX_TERM_GENES,
    STATISTICS,
    TermIndex,
)
from oncowalk.ranking.options import Options, option

HALLMARKS = {
    "GO:0007049": "cell cycle",
    "GO:0006915": "apoptotic process",
    "GO:0090398": "cellular senescence",
    "GO:0000723": "telomere maintenance",
    "GO:0001525": "angiogenesis",
    "GO:0001837": "epithelial to mesenchymal transition",
    "GO:0006281": "DNA repair",
    "GO:0006096": "glycolytic process",
    "GO:0002418": "immune response to tumor cell",
}

# Those of the GO Consortium's guide; a file may hold others.
EVIDENCE_CODES = frozenset(
    {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "IBA", "IBD"}
    | {"IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA"}
)


class GoSetOptions(Options):
    top_terms: int = option(50, "the terms taken by each enrichment statistic", low=0)
    max_term_genes: int = option(MAX_TERM_GENES, "test only terms of at most this size", low=1)
    hallmarks: str = option("default", "GO ids always in the GO set: default, none, or a list")
    without_evidence: str = option("none", "GO evidence codes to leave out, such as IEA,ND")


@dataclass(frozen=True)
class GoSet:
    members: Flags
    """Which of the network's genes are in it."""
    terms: EnrichedTerms
    annotated_seeds: int


class GoSets:
    """Builds the GO set of any seeds among ``genes``."""

    def __init__(self, ontology: Ontology | None, genes: Names, options: GoSetOptions) -> None:
        if ontology is None:
            raise MissingDataError("The GO set needs go: add that with `oncowalk load go`.")
        self._top = options.top_terms
        self._hallmark, self.notes = _hallmarks(ontology, options.hallmarks)
        self._index = TermIndex(
            ontology,
            genes,
            without_evidence=_evidence_codes(ontology, options.without_evidence),
            max_term_genes=options.max_term_genes,
        )
        if not self._index.background:
            raise MissingDataError(
                "No gene of the network has a biological-process annotation. Check the files "
                "given to `oncowalk load go` and the option without_evidence; if they spell genes "
                "differently from the network, `oncowalk load genes` reconciles them."
            )

    def of(self, seeds: Index) -> GoSet:
        found = self._index.test(seeds)
        reasons = {name: _best(getattr(found, name), self._top) for name in STATISTICS}
        reasons["hallmark"] = self._hallmark
        chosen = np.logical_or.reduce(list(reasons.values()))
        rows = found.ordered(chosen)
        why = names(",".join(name for name in reasons if reasons[name][row]) for row in rows)
        terms = self._index.described(found, rows)
        terms = replace(terms, columns={**terms.columns, "chosen_by": why})
        return GoSet(self._index.genes_in(chosen), terms, found.drawn)


def _best(log_p: Floats, count: int) -> Flags:
    """The ``count`` smallest p-values below 1, and any that tie with the last of them."""
    best = np.sort(log_p[log_p < 0])[:count]
    return log_p <= best.max(initial=-np.inf)


def _listed(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,;|]+", text.upper()) if word not in ("", "NONE")]


def _hallmarks(ontology: Ontology, text: str) -> tuple[Flags, tuple[str, ...]]:
    """Which terms are hallmarks, and a note on the built-in ones that this ontology lacks."""
    typed = _listed(text)
    wanted = names(term for word in typed for term in (HALLMARKS if word == "DEFAULT" else [word]))
    chosen = positions(ontology.terms, names(set(wanted))) >= 0
    chosen[chosen] = ontology.namespace[chosen] == BIOLOGICAL_PROCESS
    absent = sorted(set(wanted) - set(ontology.terms[chosen]))
    if unknown := [term for term in absent if term in typed]:
        raise InputError(
            f"Option hallmarks: {unknown[0]!r} is not a current biological-process term of the "
            "loaded ontology. Give primary ids, such as GO:0007049,GO:0006915."
        )
    lacking = ", ".join(HALLMARKS[term] for term in absent)
    return chosen, (f"The ontology lacks these hallmark terms: {lacking}.",) if absent else ()


def _evidence_codes(ontology: Ontology, text: str) -> list[str]:
    codes = _listed(text)
    if unknown := set(codes) - EVIDENCE_CODES - set(ontology.evidence_codes):
        raise InputError(
            f"Option without_evidence: {min(unknown)!r} is not a GO evidence code; the loaded "
            f"annotations have {', '.join(sorted(ontology.evidence_codes))}."
        )
    return codes
