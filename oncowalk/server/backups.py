"""Backups of the managed server, as Neo4j's own dump files."""

import shutil
from collections.abc import Callable
from pathlib import Path

from oncowalk.errors import InputError, ServerError
from oncowalk.model import Address
from oncowalk.server.managed import ManagedServer
from oncowalk.server.recovery import DATABASE
from oncowalk.system import atomic_write

_DUMP = f"{DATABASE}.dump"


def write_backup(server: ManagedServer, target: Path) -> None:
    """Stop the server and dump its database; ``target`` appears only once it is whole."""
    with server.exclusive():
        server.stop()
        if server.recovery.is_needed():  # The server had to be killed, and a dump would refuse.
            server.start()
            server.stop()
        java = server.prepared()
        with atomic_write(target) as draft:
            draft.touch(0o600)
            server.progress("Writing the backup", 0, 0)
            # Java cannot name every folder that Python can, so it is given the open file.
            with draft.open("wb") as dump:
                arguments = ("database", "dump", "--to-stdout", DATABASE)
                java.admin("write the backup", *arguments, output=dump)


def restore_backup(server: ManagedServer, backup: Path, check: Callable[[Address], None]) -> None:
    """Open the backup on a server of its own and, if ``check`` passes it, replace the data."""
    with server.exclusive():
        server.clear_trial()
        trial = server.trial()
        try:
            if server.password_file.exists():
                trial.folder.mkdir(mode=0o700)
                shutil.copy2(server.password_file, trial.password_file)
            _try(trial, backup, check)
            if not server.password_file.exists():
                shutil.copy2(trial.password_file, server.password_file)
            server.stop()
            server.recovery.keep_damaged()
            trial.data.rename(server.restored_data)
            server.adopt_restored_data()
        finally:
            server.clear_trial()


def _try(trial: ManagedServer, backup: Path, check: Callable[[Address], None]) -> None:
    with trial.exclusive():
        java = trial.prepared()
        shutil.copyfile(backup, trial.folder / _DUMP)
        trial.progress("Checking the backup", 0, 0)
        try:
            java.admin("read it", "database", "load", f"--from-path={trial.folder}", DATABASE)
        except ServerError as error:
            raise InputError(f"{backup} is damaged or is not a backup.\n{error}") from error
        try:
            check(trial.address())
        finally:
            trial.stop()
