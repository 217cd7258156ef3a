"""Decide whether a guest's Cypher may run, from the plan that Neo4j gives for it under EXPLAIN.

What a query may reach is never judged from the guest's own text. An operator's details are Neo4j's
spelling of its expressions, and a subquery inside a list comprehension appears only there.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from oncowalk.errors import ForbiddenError
from oncowalk.queries.adhoc.stoppable import require_stoppable

Plan = Mapping[str, Any]

_READING = re.compile(
    r"(Partitioned)?("
    r"\w*(Node|Nodes|Relationship|Relationships)\w*(Scan|Seek|SeekByRange|Lookup|FromCountStore)"
    r"|(Optional|VarLength|BFSPruningVar)?Expand|(Stateful)?ShortestPath|Repeat|Triadic\w+"
    r"|(Let)?(SelectOr)?(Anti)?(Semi|Conditional|RollUp)?Apply|(Node\w*|Value)HashJoin"
    r"|(Ordered|Eager)?(Aggregation|Distinct|Union)|Partial(Sort|Top)|Sort|Top(1WithTies)?"
    r"|Anti|Argument|ArgumentTracker|CacheProperties|CartesianProduct|Eager|EmptyResult|EmptyRow"
    r"|(Exhaustive)?Limit|Filter|NullifyMetadata|Optional|PreserveOrder|ProduceResults"
    r"|ProjectEndpoints|Projection|Skip|Unwind|AssertSame(Node|Relationship)"
    r")"
)
_PROCEDURES = ("db.labels", "db.relationshipTypes", "db.propertyKeys", "db.schema.visualization")
_BUILT_IN = re.compile(r"((local)?(date|time|datetime)|duration|point|vector|coll|string)\.")
_NAMESPACED = re.compile(r"(?<![\w`.])([\w`]+\.[\w`.]+)\(")
_HIDDEN_CLAUSE = re.compile(r"\b(LOAD CSV|SHOW|TERMINATE|USE)\s")
_HIDDEN_CALL = re.compile(r"\bCALL\s+[^\s({]")
_NODE, _EDGE = r"\([^()]*\)", r"<?-(\[[^\]*]*\])?->?"
_JOINED_OR_LABELED = rf"{_NODE}({_EDGE}{_NODE})+|\(\w*:\w+( \{{[^(){{}}]*\}})?\)"
_LOOSE_PATTERN = re.compile(
    r"(\bMATCH |\b(COUNT|EXISTS) \{\s*(?=(\S+ = )?\()|\[(?=(\S+ = )?\())"
    rf"(?!(\w+ = )?({_JOINED_OR_LABELED})\s+(WHERE|RETURN|WITH|MATCH|OPTIONAL|UNWIND|[}}|]))"
)
"""A pattern within an expression, unless it is one labelled node or a chain of single edges."""
_ANY_NODE = re.compile(r"AllNodes|NodeBy\w*Id|Dynamic\w*Node")
_ANY_PROPERTY = re.compile(
    r"\bbytes\b|(?i:properties)`?\(|\.\*|\bcache\b(?!\[)|(?<![-\s(\[])(?<!\bcache)\["
    r"(?!(-?\d+|\$autoint_\d+)\]|[-$\w]*\.\.)"
)
"""Neo4j writes a property that it has read as cache[n.name], which a variable could imitate."""


def vet(
    query_type: str | None,
    plan: Plan | None,
    database: str | None,
    cypher: str,
    parameters: Mapping[str, Any],
) -> None:
    """Raise unless the plan only reads this database's graph, in steps that can be stopped."""
    if query_type != "r" or not plan:
        raise ForbiddenError("This query could change or manage the database; the console reads.")
    steps = list(_steps(plan))
    for operator, place, details in steps:
        if place not in ("", database):
            raise ForbiddenError("The console reads only this workspace's database.")
        _require_reading(operator, details)
    require_stoppable([(it[0], it[2]) for it in steps], cypher, parameters)
    if reserved := next((name for name in parameters if name.startswith("autoint_")), None):
        raise ForbiddenError(f"Neo4j's plans use the name ${reserved}; call yours something else.")
    _require_no_packed(steps)


def _steps(plan: Plan) -> Iterator[tuple[str, str, str]]:
    """Each operator's name, database and details."""
    operator, _, place = plan["operatorType"].partition("@")
    details = "" if operator == "ProduceResults" else plan.get("args", {}).get("Details") or ""
    yield operator.partition("(")[0], place, details
    for child in plan.get("children", []):
        yield from _steps(child)


def _require_reading(operator: str, details: str) -> None:
    if operator == "ProcedureCall":
        if (name := details.partition("(")[0]) not in _PROCEDURES:
            raise ForbiddenError(f"The console cannot call {name}, only {', '.join(_PROCEDURES)}.")
        return
    hidden = _HIDDEN_CLAUSE.search(details)
    if hidden or not _READING.fullmatch(operator):
        raise ForbiddenError(
            f"The console reads only the graph, and this query needs "
            f"{hidden[1] if hidden else operator}."
        )
    if _HIDDEN_CALL.search(details):
        raise ForbiddenError("The console cannot call a procedure inside an expression.")
    for name in _NAMESPACED.findall(details):
        if not _BUILT_IN.match(name):
            raise ForbiddenError(f"The console has only Cypher's own functions, and not {name}.")


def _require_no_packed(steps: list[tuple[str, str, str]]) -> None:
    """Packed nodes have no edges, so only their label or a scan of all nodes finds them."""
    details = "\n".join(step[2] for step in steps)
    if re.search(r"[:|&!(]`?Packed\b", details):
        raise ForbiddenError("Packed nodes are oncowalk's own; the graph shows what they hold.")
    unlabeled = _LOOSE_PATTERN.search(details) or any(_ANY_NODE.search(it[0]) for it in steps)
    if unlabeled and _ANY_PROPERTY.search(details):
        raise ForbiddenError(
            "This query could read oncowalk's Packed bytes. Give each node a label, as in "
            "(g:Gene), or name each property."
        )
