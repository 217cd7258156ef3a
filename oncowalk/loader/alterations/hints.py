"""What the user says of a file's layout, where the file does not say it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from oncowalk.loader.samples import Sheet
from oncowalk.loader.table.origin import Data


@dataclass(frozen=True)
class Hints:
    """The options of ``read_alterations`` that say where a file keeps what."""

    columns: Mapping[str, str] | None = None
    tumor: str | None = None
    sheet: Data | None = None

    @cached_property
    def samples(self) -> Sheet | None:
        """The sheet, read once for all the files."""
        return None if self.sheet is None else Sheet.read(self.sheet, needs_tissue=False)

    @property
    def named_columns(self) -> dict[str, str]:
        """Each role's column. On the command line, one value may hold several: gene=A,sample=B."""
        pairs = (
            pair.split("=", 1)
            for role, name in (self.columns or {}).items()
            for pair in re.split(r",\s*(?=[\w-]+=)", f"{role}={name}")
        )
        return {role.strip().lower().replace("-", "_"): name.strip() for role, name in pairs}
