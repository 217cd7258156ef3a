"""The kinds of input. To add one, write its reader in ``loader/`` and add an entry to ``INPUTS``.

Its ``load`` command, ``Workspace`` method and study key follow from the reader's signature and
docstring; its edges, its line in ``status``, the check for edits and its removal, from the entry.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from oncowalk.model import (
    Alterations,
    Clinical,
    Coexpression,
    Domains,
    Expression,
    GeneCatalog,
    GeneFeatures,
    GeneList,
    InputKind,
    Loaded,
    Network,
    Ontology,
    Pathways,
    Samples,
    Subtypes,
    names,
)
from oncowalk.model.alterations import FUSIONS
from oncowalk.model.atlas import AtlasInput
from oncowalk.model.graph import (
    DOMAIN,
    GENE,
    PATHWAY,
    TERM,
    TUMOR,
    Columns,
    Edges,
    EdgeType,
    Ends,
    NodeProperties,
    Nodes,
    StoredKind,
)
from oncowalk.model.variants import NUMBER_FIELDS, TEXT_FIELDS
from oncowalk.queries.extraction import COEXPRESSED, INTERACTS, SEED_OF

_FLOAT32_DIGITS = 7


@dataclass(frozen=True, eq=False, kw_only=True)
class LoadSpec:
    """A ``load`` command."""

    name: str
    reader: str
    """Its function, as ``module:name``; imported only when a file is loaded.

    A parameter of type ``Data`` takes a file; one of type ``Files`` takes paths, folders and globs.
    """
    per_cohort: bool = False
    default_name: str | None = None
    """A load's name if it is given none; otherwise that is its file's."""
    single: bool = False
    """Whether a workspace holds just one, so that a load takes no name."""
    adds_up: bool = False
    """Whether the same content under two names would count twice, and so is loaded once."""
    each_file: bool = False
    """Whether it takes paths, folders and globs, and makes a load of each file, named by its stem.

    They take effect together, and loading a folder or glob again removes those that have gone.
    """
    takes_cohorts: bool = False
    """Whether a loaded cohort's name may stand in place of such a file."""

    @property
    def key(self) -> str:
        """As in study files and in ``Workspace.load_KEY``."""
        return self.name.replace("-", "_")

    def read(self) -> Callable[..., Loaded[Any]]:
        module, function = self.reader.split(":")
        return getattr(import_module(module), function)


@dataclass(frozen=True, eq=False, kw_only=True)
class InputSpec(LoadSpec, StoredKind):
    """A kind of input."""

    read_from_graph: bool = False
    """Whether commands read its edges, edits and all; if not, they read the packed value."""


_FROM_HGNC = ("name", "hgnc_id", "entrez_id", "ensembl_id", "location")


def _catalog_properties(catalogs: Sequence[GeneCatalog]) -> Nodes:
    (catalog,) = catalogs
    return Nodes(catalog.genes, {name: getattr(catalog, name) for name in _FROM_HGNC})


def _coding_lengths(tables: Sequence[GeneFeatures]) -> Nodes:
    """A gene on whose length the tables disagree has none."""
    genes, lengths = GeneFeatures.agreed(tables, "coding_length")
    return Nodes(genes, {"coding_length": lengths.astype(np.int64)})


def _domain_properties(tables: Sequence[Domains]) -> Nodes:
    (table,) = tables
    return Nodes(table.domains, {"description": table.description})


_OCCURRENCE = {"first": int, "last": int, "protein_length": int, "transcript": str}


def _occurrences(table: Domains) -> Edges:
    length = np.where(table.protein_length > 0, table.protein_length, np.nan)
    columns = (table.first, table.last, length[table.gene], table.transcript[table.gene])
    ends = Ends(table.genes, table.gene), Ends(table.domains, table.domain)
    return Edges(*ends, dict(zip(_OCCURRENCE, columns, strict=True)))


def _term_properties(ontologies: Sequence[Ontology]) -> Nodes:
    terms, name, namespace = (
        np.concatenate([getattr(go, column) for go in ontologies])
        for column in ("terms", "term_name", "namespace")
    )
    return Nodes(terms, {"name": name, "namespace": namespace})


def _links(go: Ontology, part_of: bool) -> Edges:
    kept = go.part_of == part_of
    return Edges(Ends(go.terms, go.child[kept]), Ends(go.terms, go.parent[kept]))


def _annotations(go: Ontology) -> Edges:
    evidence = go.evidence_codes[go.evidence]
    return Edges(Ends(go.genes, go.gene), Ends(go.terms, go.term), {"evidence": evidence})


def _memberships(sets: Pathways) -> Edges:
    return Edges(Ends(sets.genes, sets.gene), Ends(sets.pathways, sets.pathway))


def _pathway_properties(collections: Sequence[Pathways]) -> Nodes:
    pathways = np.concatenate([sets.pathways for sets in collections])
    return Nodes(pathways, {"description": np.concatenate([it.description for it in collections])})


_CALL_PROPERTIES: dict[str, type] = {"kind": str, "protein_change": str, "partner": str}
_CALL_PROPERTIES |= dict.fromkeys(TEXT_FIELDS, str) | {"position": int, "depth": int}
_CALL_PROPERTIES |= {"vaf": float, "population_frequency": float}


def _calls(calls: Alterations) -> Edges:
    calls = calls.of_calls(calls.altering)
    columns = {"kind": calls.kind_names, "protein_change": calls.changes[calls.change]}
    if FUSIONS.mask(calls.kind).any():
        columns["partner"] = calls.partners
    if (variants := calls.variants) is not None:
        columns |= {name: variants.text(name) for name in TEXT_FIELDS}
        for name in NUMBER_FIELDS:
            values = getattr(variants, name).astype(np.float64).round(_FLOAT32_DIGITS)
            unknown = values == 0 if _CALL_PROPERTIES[name] is int else False
            columns[name] = np.where(unknown, np.nan, values)
    # Taking genes in turn, a batch touches fewer nodes, and so writes faster.
    order = np.argsort(calls.gene, kind="stable")
    return Edges(
        Ends(calls.genes, calls.gene[order]),
        Ends(calls.samples.id, calls.sample[order]),
        {name: column[order] for name, column in columns.items()},
    )


def _subtypes(tables: Sequence[Subtypes]) -> Nodes:
    found = Subtypes.by_patient(tables)
    return Nodes(names(found), {"subtype": names(found.values())})


def _clinical(tables: Sequence[Clinical], samples: Samples) -> Columns:
    joined = Clinical.joined(tables, samples)
    return {name: joined.column(name).to_numpy(object, na_value="") for name in joined.columns}


INPUTS: dict[str, InputSpec] = {
    spec.name: spec
    for spec in (
        InputSpec(
            name=InputKind.CATALOG,
            reader="oncowalk.loader.genes:read_catalog",
            value=GeneCatalog,
            nodes=NodeProperties(GENE, _catalog_properties, _FROM_HGNC),
            default_name="hgnc",
            single=True,
        ),
        InputSpec(
            name=InputKind.FEATURES,
            reader="oncowalk.loader.gene_features:read_features",
            value=GeneFeatures,
            nodes=NodeProperties(GENE, _coding_lengths, ["coding_length"]),
        ),
        InputSpec(
            name=InputKind.DOMAINS,
            reader="oncowalk.loader.domains:read_domains",
            value=Domains,
            unit="domains",
            edges=[EdgeType("HAS_DOMAIN", GENE, DOMAIN, _occurrences, _OCCURRENCE)],
            nodes=NodeProperties(DOMAIN, _domain_properties, ["description"]),
            default_name="domains",
            single=True,
        ),
        InputSpec(
            name=InputKind.NETWORK,
            reader="oncowalk.loader.networks:read_network",
            value=Network,
            unit="edges",
            edges=[INTERACTS],
            read_from_graph=True,
        ),
        InputSpec(
            name=InputKind.GO,
            reader="oncowalk.loader.go:read_ontology",
            value=Ontology,
            unit="annotations",
            edges=[
                EdgeType("IS_A", TERM, TERM, lambda go: _links(go, part_of=False)),
                EdgeType("PART_OF", TERM, TERM, lambda go: _links(go, part_of=True)),
                EdgeType("ANNOTATED", GENE, TERM, _annotations, {"evidence": str}),
            ],
            nodes=NodeProperties(TERM, _term_properties, ["name", "namespace"]),
            default_name="go",
        ),
        InputSpec(
            name="pathways",
            reader="oncowalk.loader.pathways:read_pathways",
            value=Pathways,
            unit="memberships",
            edges=[EdgeType("IN_PATHWAY", GENE, PATHWAY, _memberships, named_by="collection")],
            nodes=NodeProperties(PATHWAY, _pathway_properties, ["description"]),
        ),
        InputSpec(
            name=InputKind.ATLAS,
            reader="oncowalk.loader.atlas:read_atlas",
            value=AtlasInput,
            unit="variants",
            adds_up=True,
            each_file=True,
            takes_cohorts=True,
        ),
        InputSpec(
            name=InputKind.EXPRESSION,
            reader="oncowalk.loader.expression:read_expression",
            value=Expression,
            per_cohort=True,
        ),
        InputSpec(
            name=InputKind.COEXPRESSION,
            reader="oncowalk.loader.coexpression:read_coexpression",
            value=Coexpression,
            unit="pairs",
            per_cohort=True,
            edges=[COEXPRESSED],
            read_from_graph=True,
        ),
        InputSpec(
            name=InputKind.ALTERATIONS,
            reader="oncowalk.loader.alterations:read_alterations",
            value=Alterations,
            unit="calls",
            per_cohort=True,
            edges=[EdgeType("ALTERED_IN", GENE, TUMOR, _calls, _CALL_PROPERTIES)],
            adds_up=True,
        ),
        InputSpec(
            name=InputKind.SEEDS,
            reader="oncowalk.loader.seeds:read_gene_list",
            value=GeneList,
            per_cohort=True,
            edges=[SEED_OF],
            read_from_graph=True,
        ),
        InputSpec(
            name=InputKind.SUBTYPES,
            reader="oncowalk.loader.subtypes:read_subtypes",
            value=Subtypes,
            unit="patients",
            per_cohort=True,
            patients=_subtypes,
        ),
        InputSpec(
            name=InputKind.CLINICAL,
            reader="oncowalk.loader.clinical:read_clinical",
            value=Clinical,
            unit="rows",
            per_cohort=True,
            samples=_clinical,
        ),
    )
}
"""In the order that a study loads them: the HGNC table first, so that all the others use it."""

_BUNDLES = (
    LoadSpec(
        name="cbioportal",
        reader="oncowalk.loader.cbioportal:read_cbioportal",
        per_cohort=True,
        adds_up=True,
    ),
)
"""The commands that have no kind of their own: their readers give parts of the kinds above."""


def load_specs() -> dict[str, LoadSpec]:
    """Every ``load`` command, in the order that a study runs them."""
    return {**INPUTS, **{spec.name: spec for spec in _BUNDLES}}
