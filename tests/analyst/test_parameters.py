import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncowalk import Workspace
from oncowalk.errors import InputError
from oncowalk.queries.adhoc.library import saved_questions
from oncowalk.queries.adhoc.parameters import CommandText, declared_in, values_for

DECLARED = declared_in("// $gene (gene): a symbol\n// $top (top = 5): how many\nRETURN 1")


def typed(name, text, declared=()):
    (value,) = values_for(declared, {name: CommandText(text)}).values()
    return value


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("x", "10", 10),
        ("x", "1e-5", 1e-5),
        ("x", "true", True),
        ("x", "null", None),
        ("x", '"2020"', "2020"),
        ("x", "[1, 2]", [1, 2]),
        ("x", "[TP53, 'KRAS']", ["TP53", "KRAS"]),
        *(("x", text, text) for text in ("TP53", "NaN", "NAN", "TRUE", "007", "1e999", "9" * 30)),
        ("x:text", "1e5", "1e5"),
        ("x:number", "2", 2.0),
        ("x:boolean", "FALSE", False),
        ("x:list", "1,2", ["1", "2"]),
    ],
)
def test_an_undeclared_value_is_json_or_else_text(name, text, value):
    assert (typed(name, text), type(typed(name, text))) == (value, type(value))


@given(st.one_of(st.text(), st.integers().map(str), st.floats().map(json.dumps)))
def test_declared_text_stays_text(text):
    assert typed("gene", text, DECLARED) == text.strip()


@pytest.mark.parametrize("text", ["0", "1001", "ten", "2.5", ""])
def test_a_declared_number_is_checked(text):
    with pytest.raises(InputError, match="top takes a whole number, 1 to 1000"):
        typed("top", text, DECLARED)


def test_a_saved_query_declares_just_what_it_uses():
    for name, question in saved_questions().items():
        used = re.findall(r"\$(\w+)", re.sub("//.*", "", question.cypher))
        assert set(used) == {parameter.name for parameter in question.parameters}, name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["top-gene"], "did you mean top-genes"),
        (["top-genes"], "needs --param cohort="),
        (["top-genes", {"cohrt": "X"}], "no parameter 'cohrt'; choose from cohort"),
        (["RETURN $x", {"x:date": "1"}], "no type 'date'"),
        ([" "], "Give some Cypher"),
    ],
)
def test_a_mistake_is_refused_before_any_server_starts(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        Workspace(tmp_path).query(*arguments)
    assert not list(tmp_path.iterdir())
