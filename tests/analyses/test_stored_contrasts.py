import pytest

from oncowalk.errors import InputError
from tests.servers import cypher
from tests.toy import PATIENTS, Toy, snapshot


@pytest.mark.slow
def test_a_result_of_two_cohorts_goes_stale_with_either_and_goes_with_either(
    workspace, address, toy, tmp_path
):
    def states():
        return workspace.status().query("kind == 'compare'")[["name", "state"]].to_numpy().tolist()

    other = Toy(tmp_path / "other", 1)
    workspace.load_mutations(toy.mutations, "A")
    workspace.load_mutations(other.mutations, "B")
    with pytest.raises(InputError, match="not A twice"):
        workspace.analyze("compare", ["A", "a"])
    result = workspace.analyze("compare", ["a", "b"], options={"genes": "frequent", "max_genes": 3})
    assert str(result).startswith("compare A against B: 3 genes.")
    query = "MATCH (g:Gene)-[r:COMPARED_IN {result: 'against B'}]->(:Cohort {name: 'A'}) "
    rows = cypher(address, query + "RETURN g.symbol AS gene, r.odds_ratio AS ratio")
    assert {it["gene"]: it["ratio"] for it in rows} == dict(
        result.table[["gene", "odds_ratio"]].values
    )
    assert states() == [["against B", "current"]]
    workspace.load_mutations(toy.mutations, "B", name="more")
    assert states() == [["against B", "stale"]]
    assert "Removed compare A against B." in workspace.remove("cohort", "B").effects
    workspace.remove("mutations", cohort="A")
    assert not snapshot(address)


@pytest.mark.slow
def test_survival_follows_the_modules_that_it_read(workspace, toy):
    def states():
        results = workspace.status().query("kind in ('modules', 'survival')")
        return results["state"].tolist()

    rows = "".join(f"{patient},{n + 1},1\n" for n, patient in enumerate(PATIENTS))
    (toy.folder / "times.csv").write_text(f"patient,OS.time,OS\n{rows}")
    (study := toy.folder / "study.toml").write_text(
        'rank = []\nnetwork = "net.tsv"\n'
        'analyze = [{analysis = "survival"}, {analysis = "modules", set = {permutations = 100}}]\n'
        '[cohorts.TOY]\nmutations = "calls.maf"\nclinical = "times.csv"\n'
    )
    modules, survival = (it.source for it in workspace.run_result(study).analyses.results)
    assert (modules.kind, survival.kind, states()) == ("modules", "survival", ["current"] * 2)
    workspace.analyze("modules", "TOY", options={"permutations": 100, "max_genes": 5})
    assert states() == ["current", "stale"]
    workspace.analyze("survival", "TOY")
    workspace.remove("network")
    assert states() == ["stale", "stale"]
