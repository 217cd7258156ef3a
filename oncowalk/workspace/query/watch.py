"""Tell an analyst when their write lands on something of oncowalk's, and what will become of it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from oncowalk.model import Clinical, InputKind
from oncowalk.model.graph import GENE, TUMOR, NodeType
from oncowalk.queries.statements import filled
from oncowalk.queries.store.database import Database
from oncowalk.queries.store.runs import list_runs
from oncowalk.queries.store.sources import list_sources, read_value
from oncowalk.workspace import edits
from oncowalk.workspace.inputs import INPUTS

_ON_SAMPLES = ("patient", "sequenced", "subtype", "sample_type", "flags")
_REPLACED_WHOLE = ("Run", "Source", "Cluster", "Assay")


class Watch:
    """Made before a write, it looks only at what the statement or its parameters name."""

    def __init__(self, database: Database, cypher: str, parameters: Mapping[str, Any]) -> None:
        self._database = database
        self._words = set(re.findall(r"\w+", f"{cypher} {parameters}"))
        runs = list_runs(database.connection)
        self._scores = {name for run in runs for name in (run.score_property, run.rank_property)}
        self._types = {type.name for spec in INPUTS.values() for type in spec.edges}
        untyped = re.findall(r"-\[\s*(\w+)\s*[\]{]", cypher)
        if not any(re.search(rf"(?is)\bSET\b.*\b{edge}\s*[.+=]", cypher) for edge in untyped):
            self._types &= self._words
        self._columns = {
            name
            for source in list_sources(database.connection)
            if source.kind == InputKind.CLINICAL and source.state == "active"
            for name in read_value(database.connection, source, Clinical).columns
        }
        self._values, self._sizes = self._read_values(), self._read_sizes()

    def warnings(self, changes: Mapping[str, int]) -> list[str]:
        """``changes`` are the statement's counters."""
        if not changes:
            return []
        found = [*self._overwritten(), *self._attached()]
        if self._types or changes.keys() & {"relationships deleted", "nodes deleted"}:
            found += self._edited()
        return found

    def _read_values(self) -> dict[tuple[NodeType, str], dict[str, Any]]:
        loaded = [spec.nodes for spec in INPUTS.values() if spec.nodes]
        watched = [(nodes.type, name) for nodes in loaded for name in nodes.names]
        watched += [(TUMOR, name) for name in (*_ON_SAMPLES, *self._columns)]
        watched += [(GENE, name) for name in sorted(self._scores)]
        values = {}
        for type, name in watched:
            if name in self._words:
                statement = filled("templates.node_values", label=type.label, key=type.key)
                (row,) = self._database.connection.run(statement, name=name)
                values[type, name] = {id: (key, value) for id, key, value in row["rows"]}
        return values

    def _read_sizes(self) -> dict[str, int]:
        """How many properties are on the nodes and edges that oncowalk replaces whole."""
        statements = {
            f"{label} nodes": filled("templates.count_node_properties", label=label)
            for label in self._words.intersection(_REPLACED_WHOLE)
        } | {
            f"{type} edges": filled("templates.count_edge_properties", type=type)
            for type in self._types | (self._words & {"SCORED"})
        }
        run = self._database.connection.run
        return {what: run(statement)[0]["properties"] for what, statement in statements.items()}

    def _overwritten(self) -> Iterator[str]:
        for (type, name), after in self._read_values().items():
            before = self._values[type, name]
            if not (keys := sorted(str(it[0]) for id, it in after.items() if before.get(id) != it)):
                continue
            where = keys[0] + (f" and {len(keys) - 1:,} more" if len(keys) > 1 else "")
            fate = (
                "the next ranking will overwrite it"
                if name in self._scores
                else "loads keep it and queries see it, but rankings go by the loaded files"
            )
            yield f"{type.label}.{name} is a name of oncowalk's. You set it on {where}; {fate}."

    def _attached(self) -> Iterator[str]:
        for what, size in self._read_sizes().items():
            if size > self._sizes[what]:
                yield (
                    f"oncowalk replaces its own {what} whole, with anything set on them. "
                    "A note lasts on a gene, a sample, or a node or edge of your own."
                )

    def _edited(self) -> list[str]:
        return edits.read(self._database, None, lambda it: it.edit_notes(it.sources, it.additions))
