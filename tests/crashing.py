"""Stop an operation just before its nth Cypher statement.

``python -m tests.crashing N SIGNAL PID SINCE ARGUMENTS...`` runs the CLI, and at that point sends
the signal to the process (0 for the CLI itself).
"""

import itertools
import os
import signal
import sys
from contextlib import contextmanager

import neo4j
import pytest

CHANGE_BEGINS, CHANGE_ENDS = "unsettled = true", "unsettled = false"


class Crash(BaseException):
    """Not an Exception, so that nothing tidies up after it."""


def crash():
    raise Crash


@contextmanager
def before_statement(number, action, since=""):
    """Yields a list that grows with each statement sent, from the first that holds ``since``."""
    counter, sent = itertools.count(1), []

    def counted(run):
        def counted_run(self, query, *arguments, **settings):
            if sent or since in str(query):
                if next(counter) == number:
                    action()
                sent.append(str(query))
            return run(self, query, *arguments, **settings)

        return counted_run

    with pytest.MonkeyPatch.context() as patch:
        for runner in (neo4j.Session, neo4j.Transaction):
            patch.setattr(runner, "run", counted(runner.run))
        yield sent


if __name__ == "__main__":
    from oncowalk.cli import main

    # A shell's background jobs inherit an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    number, sent, pid = map(int, sys.argv[1:4])
    since = sys.argv[4]
    del sys.argv[1:5]
    with before_statement(number, lambda: os.kill(pid or os.getpid(), sent), since):
        main()
