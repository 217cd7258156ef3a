"""GO enrichment of gene lists, by the statistics of GOEAST, DAVID and GOstats."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oncowalk.errors import InputError
from oncowalk.model import EnrichedTerms, Flags, Floats, Index, Names, Ontology, positions
from oncowalk.ranking.numerics.hypergeometric import log_tail

BIOLOGICAL_PROCESS = "biological_process"
MAX_TERM_GENES = 500
SIGNIFICANT_CHILD = 0.01
STATISTICS = ("hypergeometric", "ease", "conditional")


def annotation_matrix(
    ontology: Ontology,
    genes: Names,
    *,
    namespace: str | None = None,
    without_evidence: Collection[str] = (),
) -> csr_array:
    """Which genes are annotated to which GO terms, propagated up ``is_a`` and ``part_of``.

    Parameters
    ----------
    ontology
        Its terms are the columns.
    genes
        The rows.
    namespace
        If given, terms outside it keep their columns, empty.
    without_evidence
        Evidence codes whose annotations are left out.

    Returns
    -------
    csr_array
        Boolean, with unsorted column indices.
    """
    count = len(ontology.terms)
    inside = np.full(count, True) if namespace is None else ontology.namespace == namespace
    trusted = ~np.isin(ontology.evidence_codes, list(without_evidence))
    gene = positions(ontology.genes, genes)[ontology.gene]
    kept = (gene >= 0) & inside[ontology.term] & trusted[ontology.evidence]
    direct = _pattern(gene[kept], ontology.term[kept], (len(genes), count))
    linked = inside[ontology.child] & inside[ontology.parent]
    parents = _pattern(ontology.child[linked], ontology.parent[linked], (count, count))
    used = np.flatnonzero(np.bincount(direct.indices, minlength=count)).astype(np.int32)
    ancestors = newest = _pattern(used, used, (count, count))
    while newest.nnz:
        newest = (newest @ parents) > ancestors
        ancestors = ancestors + newest
    return direct @ ancestors


def _pattern(rows: Index, columns: Index, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.full(len(rows), True), (rows, columns)), shape=shape)


@dataclass(frozen=True)
class Enrichment:
    """A gene list's hits and log p-values for each of the ontology's terms; 0 where untested."""

    drawn: int
    """The list's genes that are in the background."""
    hits: NDArray[np.int64]
    hypergeometric: Floats
    ease: Floats
    conditional: Floats

    def ordered(self, terms: Flags) -> NDArray[np.intp]:
        """The positions of these terms, most enriched first."""
        rows = np.flatnonzero(terms)
        return rows[np.argsort(self.hypergeometric[rows], kind="stable")]


class TermIndex:
    """One namespace's annotations of some genes, ready for testing any number of lists.

    The background is those of the genes that have an annotation there. Only terms with at most
    ``max_term_genes`` of them are tested.
    """

    def __init__(
        self,
        ontology: Ontology,
        genes: Names,
        *,
        namespace: str = BIOLOGICAL_PROCESS,
        without_evidence: Collection[str] = (),
        max_term_genes: int = MAX_TERM_GENES,
    ) -> None:
        self.ontology = ontology
        self._terms_of = annotation_matrix(
            ontology, genes, namespace=namespace, without_evidence=without_evidence
        )
        self._genes_of = self._terms_of.T.tocsr()
        self._annotated = np.diff(self._terms_of.indptr) > 0
        self.background = int(self._annotated.sum())
        self.size = np.diff(self._genes_of.indptr)
        self.tested = (self.size > 0) & (self.size <= max_term_genes)

    def genes_in(self, terms: Flags) -> Flags:
        """Which genes are annotated to any of these terms."""
        members = self._genes_of[np.flatnonzero(terms)].indices
        return np.bincount(members, minlength=len(self._annotated)) > 0

    def test(self, listed: Index) -> Enrichment:
        """Test the genes at these distinct positions for over-representation in each term."""
        drawn = int(self._annotated[listed].sum())
        hits = np.bincount(self._terms_of[listed].indices, minlength=len(self.size))
        live = np.flatnonzero(self.tested & (hits > 0))
        plain, ease = np.zeros((2, len(hits)))
        plain[live] = log_tail(hits[live], self.background, self.size[live], drawn)
        ease[live] = log_tail(hits[live] - 1, self.background, self.size[live], drawn - 1)
        return Enrichment(drawn, hits, plain, ease, self._conditional(listed, drawn, hits, plain))

    def _conditional(
        self, listed: Index, drawn: int, hits: NDArray[np.int64], plain: Floats
    ) -> Floats:
        """Leaves first, each term is tested with its significant children's genes set aside.

        As in GOstats, they leave the term, the list and the background alike.
        """
        log_p, in_list = plain.copy(), np.zeros(len(self._annotated), dtype=bool)
        in_list[listed] = True
        for child, parent in self._links_by_height:
            significant = log_p[child] < np.log(SIGNIFICANT_CHILD)
            if not significant.any():
                continue
            terms, starts = np.unique(parent[significant], return_index=True)
            starts = np.append(starts, significant.sum()).astype(np.int32)
            links = (np.full(starts[-1], True), child[significant], starts)
            aside = csr_array(links, shape=(len(terms), len(hits))) @ self._genes_of
            genes = np.diff(aside.indptr)
            found = np.add.reduceat(in_list[aside.indices], aside.indptr[:-1], dtype=np.int32)
            log_p[terms] = log_tail(
                hits[terms] - found,
                self.background - genes,
                self.size[terms] - genes,
                drawn - found,
            )
        return log_p

    @cached_property
    def _links_by_height(self) -> list[tuple[Index, Index]]:
        """The links between tested terms, sorted by parent, in groups with no child untested."""
        child, parent = self.ontology.child, self.ontology.parent
        links = np.flatnonzero(self.tested[child] & self.tested[parent])
        links, groups = links[np.argsort(parent[links])], []
        while len(links):
            waiting, blocked = np.zeros((2, len(self.size)), dtype=bool)
            waiting[parent[links]] = True
            blocked[parent[links[waiting[child[links]]]]] = True
            ready = ~blocked[parent[links]]
            if not ready.any():
                raise InputError(
                    f"The ontology's links below {self.ontology.terms[parent[links[0]]]} run in a "
                    "circle. Load go-basic.obo, which has none, with `oncowalk load go`."
                )
            groups.append((child[links[ready]], parent[links[ready]]))
            links = links[~ready]
        return groups

    def described(self, found: Enrichment, rows: NDArray[np.intp]) -> EnrichedTerms:
        """The terms at these positions; p-values are NaN for those that are not tested."""
        columns = {
            "name": self.ontology.term_name[rows],
            "size": self.size[rows].astype(np.int64),
            "hits": found.hits[rows],
        }
        for name in STATISTICS:
            p_value = np.exp(getattr(found, name)[rows])
            columns[f"p_{name}"] = np.where(self.tested[rows], p_value, np.nan)
        return EnrichedTerms(self.ontology.terms[rows], columns)
