"""The command line of a benchmark that prints the tables it is asked for."""

import argparse

from benchmarks.timing import print_table
from tests.ranking import tcga_cohorts as tcga


def print_chosen(description, tables, default, *, of_cohorts=False):
    """Print each chosen table under its docstring; ``of_cohorts``, it is given the TCGA cohorts."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tables", nargs="*", default=default, help=", ".join(tables))
    if of_cohorts:
        parser.add_argument(
            "--tuning", action="store_true", help="leave the held-out cohorts unseen"
        )
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(tables):
        parser.error(f"no table {', '.join(unknown)}; choose from {', '.join(tables)}")
    given = [tcga.TUNING if arguments.tuning else tuple(tcga.CANCER_TYPES)] if of_cohorts else []
    for table in arguments.tables:
        print(tables[table].__doc__, end="\n\n")
        print_table(tables[table](*given))
