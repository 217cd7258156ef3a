from oncowalk.analyses.candidates import candidates
from oncowalk.ranking import rank
from tests.ranking.simulated_cohorts import Design


def test_the_genes_selected_are_those_that_a_ranking_finds_significant():
    inputs = Design(genes=4000, patients=150, burden=30, suppressors=40, driven=0.025).draw(0)
    table = rank(inputs).table()
    significant = set(table["gene"][table["q_value"] < 0.1])
    assert 3 < len(significant) < 30
    assert set(inputs.calls.genes[candidates(inputs, [], "selected")]) == significant
