"""The saved queries, as a list and as text."""

from collections.abc import Callable, Mapping

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.queries.adhoc.library import question_for, saved_questions
from oncowalk.queries.adhoc.parameters import with_literals
from oncowalk.queries.store.database import Database
from oncowalk.workspace import edits
from oncowalk.workspace.query.binding import Binding


def saved_table() -> pd.DataFrame:
    rows = [
        (name, question.summary, " ".join(it.usage for it in question.parameters))
        for name, question in saved_questions().items()
    ]
    return pd.DataFrame(rows, columns=["name", "summary", "parameters"])


def saved_text(
    name: str, parameters: Mapping[str, object], database: Callable[[], Database]
) -> str:
    question = question_for(name)
    if question.name is None:
        raise InputError("--print takes a saved query's name; see `oncowalk query --list`.")
    binding = Binding(question, parameters)
    if parameters:
        binding.require_complete()
        edits.read(database(), binding.cohorts, binding.resolve)
    elif binding.missing:
        return question.cypher
    return with_literals(question.cypher, binding.values)
