"""The tables of a lollipop plot, which ``page/figures/lollipop.json`` draws one gene at a time."""

import re

import numpy as np
import pandas as pd

from oncowalk.model import Alterations, Domains, Names, names, positions
from oncowalk.model.alterations import NONSYNONYMOUS
from oncowalk.model.domains import Domain
from oncowalk.report.kinds import KIND_COLORS, VARIANTS

_CLASS_OF = {int(kind): name for name, kinds in VARIANTS.items() for kind in kinds}
_SEVERAL = re.compile(r"^(\D*\d+).*, .*")
_LABELS, _LEAST_HEIGHT = 6, 4
_LABEL_WIDTH, _LABEL_HEIGHT = 0.11, 0.14
"""The room that a label needs, as shares of the protein and of the tallest lollipop."""


def lollipops(
    calls: Alterations, genes: Names, domains: Domains | None = None, named_from: int = 2
) -> dict[str, pd.DataFrame]:
    """Where some genes' variants lie on their proteins, counted in patients.

    Parameters
    ----------
    calls
        A cohort's calls, without those that are discounted.
    genes
        The genes to draw; one with no variant at a known residue is left out.
    domains
        The proteins' lengths and domains, if they are loaded.
    named_from
        A protein change is spelled out only if this many patients have it.

    Returns
    -------
    dict
        ``sites``, ``domains`` and ``proteins``, each with a column ``gene``.

    Examples
    --------
    >>> from dataclasses import replace
    >>> calls = Alterations.from_pairs([("BRAF", "s1"), ("BRAF", "s2")])
    >>> calls = replace(calls, residue=np.array([600, 600]), changes=names(["p.V600E"]))
    >>> lollipops(calls, names(["BRAF"]))["sites"][["residue", "patients", "label"]]
       residue  patients  label
    0      600         2  V600E
    """
    calls = calls.of_calls(
        (positions(calls.genes, genes)[calls.gene] >= 0) & NONSYNONYMOUS.mask(calls.kind)
    )
    table = pd.DataFrame(
        {
            "gene": calls.genes[calls.gene],
            "residue": calls.residue,
            "kind": names(map(_CLASS_OF.__getitem__, calls.kind.tolist())),
            "change": calls.changes[calls.change],
            "patients": calls.patients[1][calls.sample],
        }
    )
    sites = _sites(table[table["residue"] > 0], named_from)
    proteins = _proteins(sites, table[table["residue"] <= 0], domains)
    stretches = [
        (gene, *domain)
        for gene in proteins["gene"]
        for domain in _apart(domains.of(gene) if domains else [])
    ]
    return {
        "sites": sites.assign(label=_labels(sites, proteins)),
        "domains": pd.DataFrame(stretches, columns=["gene", *Domain._fields]),
        "proteins": proteins,
    }


def _sites(variants: pd.DataFrame, named_from: int) -> pd.DataFrame:
    """A row for each class of variant at each residue, the commonest first."""
    site = ["gene", "residue", "kind"]
    sites = variants.groupby(site, as_index=False)[["patients"]].nunique()
    changes = variants.groupby([*site, "change"], as_index=False).nunique()
    changes = changes[(changes["patients"] >= named_from) & (changes["change"] != "")]
    changes = changes.sort_values("patients", ascending=False, kind="stable")
    named: dict[tuple[object, ...], list[str]] = {}
    for *key, change in changes[[*site, "change"]].to_numpy():
        named.setdefault(tuple(key), []).append(change.removeprefix("p."))
    sites["changes"] = [", ".join(named.get(tuple(key), ())) for key in sites[site].to_numpy()]
    sites["color"] = sites["kind"].map(KIND_COLORS)
    return sites.sort_values("patients", ascending=False, kind="stable", ignore_index=True)


def _proteins(sites: pd.DataFrame, unplaced: pd.DataFrame, domains: Domains | None) -> pd.DataFrame:
    """``residues`` is the protein's known length, or 0; ``length`` also holds every site."""
    last = sites.groupby("gene")["residue"].max()
    genes, residues = names(last.index), np.zeros(len(last), dtype=int)
    if domains:
        residues = np.append(domains.protein_length, 0)[positions(genes, domains.genes)]
    return pd.DataFrame(
        {
            "gene": genes,
            "residues": residues,
            "length": np.maximum(residues, last.to_numpy(int)),
            "unplaced": unplaced["gene"].value_counts().reindex(genes, fill_value=0).to_numpy(),
        }
    )


def _apart(domains: list[Domain]) -> list[Domain]:
    """Databases describe one stretch several times; the widest description stands for it."""
    kept: list[Domain] = []
    for domain in sorted(domains, key=lambda it: it.first - it.last):
        shared = (min(it.last, domain.last) - max(it.first, domain.first) for it in kept)
        if all(4 * residues < domain.last - domain.first for residues in shared):
            kept.append(domain)
    return sorted(kept, key=lambda it: it.first)


def _labels(sites: pd.DataFrame, proteins: pd.DataFrame) -> Names:
    """For the commonest sites with room above them: the change, or of several the residue."""
    labels = np.full(len(sites), "", dtype=object)
    length = dict(zip(proteins["gene"], proteins["length"], strict=True))
    residue, patients, changes = (sites[it].to_numpy() for it in ("residue", "patients", "changes"))
    for gene, rows in sites.groupby("gene").indices.items():
        x, y = (
            residue[rows] / length[gene],
            patients[rows] / max(patients[rows].max(), _LEAST_HEIGHT),
        )
        labelled = np.zeros(len(rows), dtype=bool)
        for place in np.flatnonzero(changes[rows] != "")[: 3 * _LABELS]:
            apart, above = np.abs(x - x[place]), y - y[place]
            heads = (apart < _LABEL_WIDTH / 3) & (above > 0) & (above < 2 * _LABEL_HEIGHT)
            others = labelled & (apart < _LABEL_WIDTH) & (np.abs(above) < _LABEL_HEIGHT)
            if labelled.sum() < _LABELS and not (heads | others).any():
                labelled[place] = True
                labels[rows[place]] = _SEVERAL.sub(r"\1", changes[rows[place]])
    return labels
