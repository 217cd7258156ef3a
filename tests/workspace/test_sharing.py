"""Two commands at once. The lock is in the database, so different homes stand for two machines."""

import pytest

from oncowalk import Workspace
from oncowalk.errors import BusyError
from tests.crashing import before_statement
from tests.servers import cypher, wipe
from tests.toy import Toy, snapshot


def together(cli, tmp_path, *commands):
    machines = [cli.with_variables(ONCOWALK_HOME=tmp_path / str(n)) for n in range(len(commands))]
    running = [machine.start(*command) for machine, command in zip(machines, commands, strict=True)]
    results = [(process.communicate()[1], process.returncode) for process in running]
    assert [code for _, code in results] == [0] * len(commands), results
    return [message for message, _ in results]


def test_simultaneous_loads_give_no_duplicates(workspace, address, toy, cli, tmp_path):
    toy.load(workspace, "network", "mutations")
    expected = snapshot(address)
    wipe(address)
    network = ("load", "network", toy.network)
    mutations = ("load", "mutations", toy.mutations, "--cohort", "TOY")
    messages = together(cli, tmp_path, network, network, mutations)
    assert sum("already loaded" in message for message in messages) == 1
    assert snapshot(address) == expected


def test_a_ranking_during_a_load_uses_one_state_and_says_which(workspace, toy, cli, tmp_path):
    changed = Toy(tmp_path / "changed", seed=1)
    changed.load(workspace, "mutations")
    new = workspace.rank("TOY", "frequency")
    toy.load(workspace, "mutations")
    old = workspace.rank("TOY", "frequency")
    load = ("load", "mutations", changed.mutations, "--cohort", "TOY")
    together(cli, tmp_path, load, ("rank", "TOY", "-m", "frequency"))
    stale = "stale" in set(workspace.status()["state"])
    total = workspace.query("MATCH (g:Gene) RETURN sum(g.toy_frequency_score) AS total")["total"][0]
    assert total == (old if stale else new)["score"].sum()
    assert old["score"].sum() != new["score"].sum()


def test_mid_change_others_wait_or_are_told_busy(workspace, address, toy, cli, tmp_path):
    toy.load(workspace)
    impatient, waiting = cli.with_variables(ONCOWALK_WAIT=0), []

    def meanwhile(task, done, total):
        if task.startswith("Clearing the old network") and not waiting:
            assert "busy" in impatient.error("query", "MATCH ()-[r:INTERACTS]->() RETURN count(r)")
            assert "busy" in impatient.error("rank", "TOY")
            waiting.append(cli.start("query", "MATCH ()-[r:INTERACTS]->() RETURN count(r)"))

    with Workspace(address=address, progress=meanwhile) as loading:
        (load,) = loading.load_network(Toy(tmp_path / "changed", seed=1).network).loads
    assert waiting[0].communicate()[0].split()[-1] == str(load.source.size)


def test_a_read_that_a_change_overtakes_is_repeated(workspace, address, toy, tmp_path):
    def change():
        with Workspace(address=address) as other:
            other.load_seeds(["GENE7"], "TOY", name=f"set {len(other.status())}")

    toy.load(workspace, "seeds")
    sets = "MATCH (s:Source) RETURN s.name AS name"
    for read in (workspace.status, lambda: workspace.query(sets)):
        before = len(read())
        with before_statement(2, change):
            assert len(read()) == before + 1
    many = f"{sets} UNION ALL UNWIND range(1, 15000) AS n RETURN toString(n) AS name"
    with before_statement(4, change):
        workspace.query_stream(many).save(tmp_path / "rows.tsv")
    assert len((tmp_path / "rows.tsv").read_text().splitlines()) == 1 + 4 + 15_000


def test_a_ranking_lets_others_write_and_starts_again_if_its_inputs_change(
    workspace, address, toy, tmp_path, monkeypatch
):
    def ranked_beside(changes):
        """The ranking, and how often it was computed."""
        attempts = []

        def meanwhile(task, done, total):
            if task.startswith("Ranking"):
                attempts.append(task)
                if changes:
                    changes.pop(0)()

        with Workspace(address=address, progress=meanwhile) as own:
            return own.rank("TOY", "rwr"), len(attempts)

    def replace_seeds(seed):
        return lambda: Toy(tmp_path / str(seed), seed).load(workspace, "seeds")

    monkeypatch.setenv("ONCOWALK_WAIT", "0")
    toy.load(workspace, "network", "seeds")
    assert ranked_beside([lambda: toy.load(workspace, "mutations", cohort="OTHER")])[1] == 1
    edit = "MATCH ()-[r:SEED_OF]->() WITH r LIMIT 1 DELETE r"
    for changes in ([lambda: cypher(address, edit)], [replace_seeds(1), replace_seeds(2)]):
        expected_attempts = len(changes) + 1
        table, attempts = ranked_beside(changes)
        assert attempts == expected_attempts
        assert "stale" not in set(workspace.status()["state"])
        assert table.equals(workspace.rank("TOY", "rwr"))


def test_a_writer_that_lost_the_lock_writes_no_more(workspace, address, toy):
    def take_over(task, done, total):
        if task.startswith("Writing"):
            cypher(address, "MATCH (m:Oncowalk) SET m.writer = 'another'")

    with Workspace(address=address, progress=take_over) as own, pytest.raises(BusyError):
        toy.load(own, "network")
    assert not cypher(address, "MATCH ()-[r:INTERACTS]->() RETURN r")
    assert workspace.status().empty
