"""The loaded pathways, or else GO's terms, as sets of a cohort's genes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator
from scipy.sparse import csr_array

from oncowalk.errors import InputError
from oncowalk.model import Flags, Inputs, Names, Ontology, Pathways, names, positions
from oncowalk.model.arrays import vocabulary
from oncowalk.ranking.numerics.enrichment import annotation_matrix
from oncowalk.ranking.options import BaseOptions

PATHWAYS = "pathways"
"""The kind of input."""


class SizeOptions(BaseOptions):
    """The options of an analysis whose sets have a range of sizes."""

    min_genes: int
    max_genes: int

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if self.min_genes > self.max_genes:
            raise InputError(f"Option min_genes cannot exceed max_genes, {self.max_genes}.")
        return self


@dataclass(frozen=True)
class GeneSets:
    """Named sets, over some list of genes."""

    name: Names
    id: Names
    """A GO term's id, or what a pathway's file says of it."""
    members: csr_array
    """Sets × genes, 1 for a member."""

    def __len__(self) -> int:
        return len(self.name)

    @property
    def size(self) -> NDArray[np.intp]:
        return np.diff(self.members.indptr)

    def take(self, which: Flags | NDArray[np.integer[Any]]) -> Self:
        return type(self)(self.name[which], self.id[which], self.members[which])

    @classmethod
    def of(cls, inputs: Inputs, genes: Names) -> Self | None:
        """None if neither pathways nor GO are among the inputs."""
        if collections := inputs.other.get(PATHWAYS):
            return cls.of_pathways(collections, genes)
        return None if inputs.ontology is None else cls.of_terms(inputs.ontology, genes)

    @classmethod
    def of_pathways(cls, collections: Sequence[Pathways], genes: Names) -> Self:
        """Pathways of one name are one set, as they are one node in the graph."""
        name = vocabulary(np.concatenate([it.pathways for it in collections]))[0]
        id, members = names([""] * len(name)), csr_array((len(name), len(genes)))
        for it in collections:
            row, gene = positions(it.pathways, name), positions(it.genes, genes)[it.gene]
            id[row], cells = it.description, (row[it.pathway[gene >= 0]], gene[gene >= 0])
            members += csr_array((np.ones(len(cells[0])), cells), shape=members.shape)
        return cls(name, id, members.sign())

    @classmethod
    def of_terms(cls, ontology: Ontology, genes: Names, namespace: str | None = None) -> Self:
        """A term holds the genes of its descendants too."""
        members = annotation_matrix(ontology, genes, namespace=namespace).T.tocsr()
        name = np.where(ontology.term_name == "", ontology.terms, ontology.term_name)
        return cls(name, ontology.terms, members.astype(np.float64))
