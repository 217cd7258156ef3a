"""GO enrichment of the 37 breast seeds on BioGRID, over every biological process.

The peer propagates annotations with sets and takes the same three statistics from scipy.
"""

from benchmarks.timing import best_time, print_table
from oncowalk.ranking.inputs import seeds_in
from oncowalk.ranking.numerics.enrichment import TermIndex
from tests.ranking import plain_go
from tests.ranking.breast_study import breast_study


def compare(ontology, genes, listed, largest):
    def build():
        return TermIndex(ontology, genes, max_term_genes=largest)

    index, home = build(), seeds_in(genes, listed)
    ours = best_time(lambda: build().test(home))
    theirs = best_time(lambda: plain_go.p_values(ontology, genes, listed, largest), 1)
    return {
        "listed genes": len(home),
        "terms tested": int(index.tested.sum()),
        "oncowalk, s": ours,
        "each further list, s": best_time(lambda: index.test(home)),
        "sets and scipy, s": theirs,
        "ratio": theirs / ours,
    }


def main():
    study = breast_study(datasets=())
    genes = study.network.genes
    print_table([compare(study.ontology, genes, study.seeds, size) for size in (500, len(genes))])


if __name__ == "__main__":
    main()
