"""The VCFs that a pipeline leaves beside its somatic calls. Alone, each is refused."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from oncowalk.errors import InputError
from oncowalk.loader.table.file_sets import stem

_STAGES = {"raw", "unfiltered", "unannotated", "somatic"}


class ByProduct(InputError):
    """A VCF of germline or structural variants."""


class Unfinished(ByProduct):
    """A VCF from before annotation or filtering."""


def require_finished(
    refused: Mapping[str, ByProduct], read: Collection[str], tumors: Mapping[str, str]
) -> None:
    """Refuse a folder whose by-products would take calls or a tumour with them.

    An unfinished file needs a twin that was read: one of its tumour, with every word of its name.
    So annotated SNVs do not excuse a file of indels.
    """
    twins: dict[str, list[set[str]]] = {}
    for name in read:
        twins.setdefault(tumors[name], []).append(_words(name))
    for name, error in refused.items():
        if not read:
            raise error
        own = _words(name) - _STAGES
        if isinstance(error, Unfinished) and not any(
            map(own.issubset, twins.get(tumors[name], []))
        ):
            raise InputError(f"{error}\nOr leave the file out with a glob.")


def _words(path: str) -> set[str]:
    return set(re.split(r"[._ -]+", stem(PurePosixPath(path).name).lower()))
