"""The saved queries: one commented file each, whose first line says what it answers."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from oncowalk.errors import InputError
from oncowalk.queries.adhoc.parameters import Parameter, declared_in

_FOLDER = Path(__file__).parents[1] / "saved"


@dataclass(frozen=True)
class Question:
    cypher: str
    name: str | None = None
    """A saved query's; None for the user's own Cypher."""

    @property
    def parameters(self) -> list[Parameter]:
        return declared_in(self.cypher)

    @property
    def summary(self) -> str:
        return self.cypher.partition("\n")[0].removeprefix("// ")

    @property
    def analysis(self) -> str | None:
        """The analysis whose stored result it shows."""
        found = re.search(r"^// Reads the result of: (\w+)", self.cypher, re.MULTILINE)
        return found[1] if found else None

    @property
    def if_empty(self) -> str | None:
        """The likely cause of an empty answer, from a comment that starts "No rows"."""
        found = re.search(r"^// (No rows\b.*)", self.cypher, re.MULTILINE)
        return found[1] if found else None


def saved_questions() -> dict[str, Question]:
    files = sorted(_FOLDER.glob("*.cypher"))
    return {file.stem: Question(file.read_text(encoding="utf-8"), file.stem) for file in files}


def question_for(text: str) -> Question:
    """A single word is no Cypher, so it is taken for a saved query's name."""
    if not text.strip():
        raise InputError("Give some Cypher, or a name from `oncowalk query --list`.")
    if not re.fullmatch(r"[\w-]+", word := text.strip()):
        return Question(text)
    saved, name = saved_questions(), word.lower().replace("_", "-")
    if name not in saved:
        close = difflib.get_close_matches(name, saved, n=1)
        advice = f"did you mean {close[0]}?" if close else "`oncowalk query --list` names them."
        raise InputError(f"There is no saved query {word!r}; {advice}")
    return saved[name]
