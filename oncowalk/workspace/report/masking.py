"""Keep samples' and patients' ids out of stored text, such as a file's name."""

import re
from collections.abc import Callable

from oncowalk.workspace.contents import Contents

_MASK = "[id]"


def masker(contents: Contents, *cohorts: str | None) -> Callable[[str], str]:
    """A function that masks these cohorts' ids wherever one stands apart in a text."""
    every = map(contents.samples, filter(None, cohorts))
    ids = {id.lower() for samples in every for id in (*samples.id, *samples.patient) if id}

    def masked(text: str) -> str:
        lowered = text.lower()
        for id in sorted((id for id in ids if id in lowered), key=lambda id: (-len(id), id)):
            text = re.sub(rf"(?i)(?<![^\W_]){re.escape(id)}(?![^\W_])", _MASK, text)
        return text

    return masked
