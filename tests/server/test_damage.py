"""Damage to the transaction log stops a start; only a torn, unconfirmed last entry is cut."""

import os
import shutil

import google_crc32c
import pytest

from oncowalk import Workspace
from oncowalk.errors import ServerError
from oncowalk.server.managed import ManagedServer
from oncowalk.server.transaction_log import inspect_log
from tests.server.homes import contents, java_in, log_files, log_folder
from tests.servers import Cli
from tests.toy import snapshot

pytestmark = [pytest.mark.database, pytest.mark.slow]

A, B = "mutations calls.maf of A", "mutations calls.maf of B"
HEADER = 128


def flip(file, offset, bit=1):
    with file.open("r+b") as stream:
        stream.seek(offset, os.SEEK_END if offset < 0 else os.SEEK_SET)
        (byte,) = stream.read(1)
        stream.seek(-1, os.SEEK_CUR)
        stream.write(bytes([byte ^ bit]))


def end_of(stage, home):
    """The log file and offset at which the change after ``stage`` begins."""
    return log_folder(home) / stage.log_name, stage.log_size


def flip_after(stage, home):
    file, offset = end_of(stage, home)
    flip(file, offset + 50)


def cut_after(stage, home, extra=0):
    file, offset = end_of(stage, home)
    os.truncate(file, offset + extra)
    for later in log_files(home)[log_files(home).index(file) + 1 :]:
        later.unlink()


def graph_of(home):
    with Workspace(home) as workspace:
        workspace.status()
    return snapshot(ManagedServer(home / "server").address())


def refusal(home):
    """Why the server does not start; the attempt must change nothing."""
    before = contents(home / "server" / "data")
    with Workspace(home) as workspace, pytest.raises(ServerError) as raised:
        workspace.status()
    assert contents(home / "server" / "data") == before
    assert not java_in(home)
    message = str(raised.value)
    assert len(message.splitlines()) <= 4
    assert "db restore" in message
    assert "db start --accept-loss" in message
    return message


def checkpoints(home):
    return log_folder(home) / "checkpoint.0"


DAMAGES = {
    "in the first load": ("B", lambda h, home: flip_after(h["network"], home), f"{A}; {B}."),
    "in the last load": ("B", lambda h, home: flip_after(h["A"], home), f"including: {B}."),
    "in the last entry": ("B", lambda h, home: flip(log_files(home)[-1], -30), B),
    "in another client's entry": ("note", lambda h, home: flip(log_files(home)[-1], -30), "(1 "),
    "cut between entries": ("B", lambda h, home: cut_after(h["A"], home), f"including: {B}."),
    "cut within an entry": ("B", lambda h, home: cut_after(h["A"], home, 9), f"including: {B}."),
    "first file missing": ("B", lambda h, home: log_files(home)[0].unlink(), "network net.tsv"),
    "last file missing": ("B", lambda h, home: log_files(home)[-1].unlink(), B),
    "first file cut": ("B", lambda h, home: os.truncate(*end_of(h["network"], home)), "db.0\n"),
    "in a header": ("B", lambda h, home: flip(log_files(home)[-1], 30), B),
    "folder missing": ("B", lambda h, home: shutil.rmtree(log_folder(home)), "Any change"),
    "checkpoints missing": ("B", lambda h, home: checkpoints(home).unlink(), "No change is"),
    "in the only checkpoint": ("B", lambda h, home: flip(checkpoints(home), -99), "No change is"),
    "in an old checkpoint": ("stopped", lambda h, home: flip(checkpoints(home), 200), "No change"),
    "cut after a stop": ("stopped", lambda h, home: os.truncate(log_files(home)[-1], 200), "No "),
    "in the accounts' log": (
        "B",
        lambda h, home: flip(log_folder(home, "system") / "neostore.transaction.db.0", -30),
        "no load or ranking is lost",
    ),
}


@pytest.mark.parametrize("name", DAMAGES)
def test_damage_stops_the_start_and_says_what_is_lost(history, copy_of, name):
    stage, damage, expected = DAMAGES[name]
    home = copy_of(stage)
    assert len(log_files(history["B"].home)) > 1
    damage(history, home)
    assert expected in refusal(home)


def test_no_flipped_bit_passes_for_a_torn_entry(history, copy_of):
    home = copy_of("note")
    assert not inspect_log(log_folder(home)).damaged
    for file, first in zip(log_files(home), (history["network"].log_size, HEADER), strict=True):
        size = file.stat().st_size
        for offset in [*range(first, size, 2999), *range(size - 100, size)]:
            flip(file, offset, 1 << offset % 8)
            assert inspect_log(log_folder(home)).damaged == file, offset
            flip(file, offset, 1 << offset % 8)


def test_no_torn_entry_passes_for_damage(copy_of):
    home = copy_of("replacing")
    file = log_files(home)[-1]
    size = file.stat().st_size
    for length in [*range(size, size - 100, -1), *range(size - 100, HEADER, -211), 50, 0]:
        os.truncate(file, length)
        assert not inspect_log(log_folder(home)).damaged, length


def test_logs_of_another_neo4j_are_not_taken_for_damage(history, copy_of):
    home = copy_of("stopped")
    earlier = checkpoints(home).read_bytes()[-486:][:228]
    with checkpoints(home).open("ab") as stream:
        stream.write(2 * (earlier + google_crc32c.value(earlier).to_bytes(4, "little")))
    assert inspect_log(log_folder(home)) == inspect_log(log_folder(history["stopped"].home))
    flip(log_files(home)[-1], 0, 3)
    assert inspect_log(log_folder(home)).damaged
    flip(checkpoints(home), 0, 3)
    assert not inspect_log(log_folder(home)).damaged


def test_torn_entries_are_cut_without_a_word(history, copy_of, tmp_path):
    home = copy_of("replacing")
    os.truncate(log_files(home)[-1], log_files(home)[-1].stat().st_size - 5)
    with checkpoints(home).open("ab") as stream:
        stream.write(checkpoints(home).read_bytes()[HEADER : HEADER + 100])
    Cli(tmp_path, ONCOWALK_HOME=home)("status")
    assert not (home / "server" / "damaged").exists()
    assert graph_of(home) in (history["note"].graph, history["stopped"].graph)


def test_accepting_damage_in_a_replacement_leaves_the_old_network(history, copy_of, tmp_path):
    home = copy_of("replacing")
    flip_after(history["note"], home)
    damaged = {file.name: file.read_bytes() for file in log_folder(home).iterdir()}
    cli = Cli(tmp_path, ONCOWALK_HOME=home)
    for command in (["status"], ["db", "start"], ["db", "backup", "lab.dump"]):
        assert "transactions) is lost." in cli.error(*command)
    cli("db", "start", "--accept-loss")
    assert graph_of(home) == history["note"].graph
    (kept,) = (home / "server" / "damaged").iterdir()
    assert {name: (kept / name).read_bytes() for name in damaged} == damaged
    assert "is lost" in (kept / "lost.txt").read_text()


def test_accepting_a_missing_log_keeps_what_was_checkpointed(history, copy_of):
    home = copy_of("stopped")
    for file in log_files(home):
        file.unlink()
    flip(log_folder(home, "system") / "checkpoint.0", 200)
    with Workspace(home) as workspace:
        workspace.db_start(accept_loss=True)
        assert graph_of(home) == history["stopped"].graph
        workspace.db_stop()
    assert not ManagedServer(home / "server").recovery.prepare_start(accept_loss=False)


def test_a_store_with_pages_of_different_ages_is_not_trusted(history, copy_of):
    """A full page cache writes out some pages of changes that the log may then lose."""
    home = copy_of("stopped")
    store = "server/data/databases/neo4j/neostore.relationshipstore.db"
    shutil.copyfile(history["network"].home / store, home / store)
    os.truncate(log_files(home)[-1], 200)
    with Workspace(home) as workspace, pytest.raises(ServerError, match="consistency check"):
        workspace.db_start(accept_loss=True)
    assert "consistency check" in refusal(home)
    assert list((home / "server" / "logs").glob("inconsistencies*"))
