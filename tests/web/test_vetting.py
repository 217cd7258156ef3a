"""Plans that only another server would give: one with plugins, or with several databases."""

import pytest

from oncowalk.errors import ForbiddenError
from oncowalk.queries.adhoc.vetting import vet


def plan(operator, details=""):
    step = {"operatorType": operator, "args": {"Details": details}}
    return {"operatorType": "ProduceResults@neo4j", "children": [step]}


@pytest.mark.parametrize(
    ("operator", "details", "cause"),
    [
        ("NodeByLabelScan@other", "n:Gene", "only this workspace"),
        ("Projection@neo4j", "apoc.cypher.runFirstColumnSingle($a, {}) AS x", "apoc.cypher"),
        ("ProcedureCall@neo4j", "apoc.load.json($a) :: (value :: MAP)", "apoc.load.json"),
        ("NotYetInvented@neo4j", "", "NotYetInvented"),
    ],
)
def test_what_is_not_known_to_be_safe_is_refused(operator, details, cause):
    vet("r", plan("Projection@neo4j", "duration.between(a, b) AS x"), "neo4j", "", {})
    with pytest.raises(ForbiddenError, match=cause):
        vet("r", plan(operator, details), "neo4j", "", {})
