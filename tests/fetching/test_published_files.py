"""A fetched study's loads, on the files as they are published; in memory."""

from oncowalk.loader.identity import Resolver
from oncowalk.model import InputKind, Inputs
from oncowalk.ranking import rank
from oncowalk.workspace.planning.features import disagreement
from oncowalk.workspace.run.study import read_study
from tests.workspace.test_paper import TABLE_1


def test_every_file_of_the_papers_study_is_read_and_they_give_table_1(mirror, fetch):
    loads = read_study(fetch("paper").study).loads
    values = {load: next(iter(load.read()[0].values.values())) for load in loads}
    resolver = Resolver(next(it for load, it in values.items() if load.kind == InputKind.CATALOG))

    def official(kind, cohort=None):
        found = {it.name: values[it] for it in loads if (it.kind, it.cohort) == (kind, cohort)}
        return {name: it.renamed(resolver.resolve(it.genes).symbols) for name, it in found.items()}

    assert disagreement(official(InputKind.FEATURES)) is None
    (network,) = official(InputKind.NETWORK).values()
    moves = []
    for cohort, genes in TABLE_1.items():
        kinds = (InputKind.COEXPRESSION, InputKind.SEEDS, InputKind.ALTERATIONS)
        (pairs,), (seeds,), (calls,) = (official(kind, cohort).values() for kind in kinds)
        ranking = rank(Inputs(network.differential(pairs), seeds.genes, (calls,)), "driver-irw")
        best = ranking.table()["gene"].tolist()
        moves += [abs(best.index(gene) - place) for place, gene in enumerate(genes.split())]
    assert [move for move in moves if move] == [1, 1, 1, 1]  # two pairs swap, as the study says
