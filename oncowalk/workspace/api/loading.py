"""``load``, ``remove``, ``status`` and ``names``.

A load's keywords are the options of its command, as docs/inputs.md describes them. Each load has
a name; loading that name again replaces it, and loading the same content again changes nothing.
"""

from collections.abc import Callable
from typing import Any

import pandas as pd

from oncowalk.errors import BusyError
from oncowalk.loader.loads import Load
from oncowalk.model import InputKind
from oncowalk.workspace.accounts import ChangeResult
from oncowalk.workspace.api.base import File, Hosted, path_of
from oncowalk.workspace.changes import Change, named
from oncowalk.workspace.holdings import Holdings
from oncowalk.workspace.inventory import names_table, status_table
from oncowalk.workspace.removal import removal


class Loading(Hosted):
    def load_genes(self, file: File) -> ChangeResult:
        """Load the HGNC table, and resolve again the genes of everything already loaded."""
        return self._load(InputKind.CATALOG, file, None, None, {})

    def load_gene_features(self, file: File, *, name: str | None = None) -> ChangeResult:
        """Load coding lengths or mutation-rate covariates; several tables join."""
        return self._load(InputKind.FEATURES, file, None, name, {})

    def load_network(self, file: File, *, name: str | None = None, **options: Any) -> ChangeResult:
        """Load interactions. Options: directed, reverse, info, min_score, format."""
        return self._load(InputKind.NETWORK, file, None, name, options)

    def load_go(
        self, ontology: File, annotations: File, *, name: str | None = None, **options: Any
    ) -> ChangeResult:
        """Load the Gene Ontology and its annotations. Option: format."""
        return self._load(
            InputKind.GO, ontology, None, name, {"annotations": annotations, **options}
        )

    def load_expression(
        self, file: File, cohort: str, *, name: str | None = None, **options: Any
    ) -> ChangeResult:
        """Load a data set. Options: normal, samples, platform, scale, format."""
        return self._load(InputKind.EXPRESSION, file, cohort, name, options)

    def load_coexpression(
        self, file: File, cohort: str, *, name: str | None = None, **options: Any
    ) -> ChangeResult:
        """Load differential pairs computed elsewhere. Option: format."""
        return self._load(InputKind.COEXPRESSION, file, cohort, name, options)

    def load_mutations(
        self, file: File, cohort: str, *, name: str | None = None, **options: Any
    ) -> ChangeResult:
        """Load alterations. Options: panel, samples, pass_only, primary_only, format."""
        return self._load(InputKind.ALTERATIONS, file, cohort, name, options)

    def load_seeds(
        self, file: File, cohort: str, *, name: str | None = None, **options: Any
    ) -> ChangeResult:
        """Load known genes. Options: column, cancer_type, gene_set, min_score, format."""
        return self._load(InputKind.SEEDS, file, cohort, name, options)

    def load_subtypes(
        self, file: File, cohort: str, *, name: str | None = None, **options: Any
    ) -> ChangeResult:
        """Load the patients' subtypes. Option: column."""
        return self._load(InputKind.SUBTYPES, file, cohort, name, options)

    def _load(
        self,
        kind: InputKind,
        file: File,
        cohort: str | None,
        name: str | None,
        options: dict[str, Any],
    ) -> ChangeResult:
        load = Load(kind, path_of(file), options, cohort, name)
        load.require_usable()
        with self._database().writing() as writer:
            holdings = Holdings(writer.connection)
            return Change(writer, holdings).apply(named([load], holdings))

    def remove(
        self,
        what: str,
        name: str | None = None,
        *,
        cohort: str | None = None,
        confirm: Callable[[list[str]], None] | None = None,
    ) -> ChangeResult:
        """Remove a "cohort", a "study", "scores", or loads of a kind such as "seeds".

        ``confirm`` is shown a line for each thing that would go, and raises to keep them.
        """
        database, agreed = self._database(), None
        if confirm is not None:
            with database.reading() as connection:
                agreed = removal(Holdings(connection), what, name, cohort).lines()
            confirm(agreed)
        with database.writing() as writer:
            holdings = Holdings(writer.connection)
            going = removal(holdings, what, name, cohort)
            if agreed not in (None, going.lines()):
                raise BusyError(
                    "The database was busy and has changed since you agreed. Try again."
                )
            return Change(writer, holdings).apply((), going.sources, going.runs)

    def status(self) -> pd.DataFrame:
        """A row for each load, each result computed from loads, and each stored ranking."""
        with self._database().reading() as connection:
            return status_table(Holdings(connection))

    def names(self, load: str | None = None, *, cohort: str | None = None) -> pd.DataFrame:
        """The renamed, ambiguous and unknown gene names in the loaded files."""
        with self._database().reading() as connection:
            return names_table(Holdings(connection), load, cohort)
