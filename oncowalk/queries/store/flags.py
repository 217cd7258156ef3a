"""Mark calls on their ALTERED_IN edges. The marks depend on a whole cohort, not on one load."""

from collections.abc import Sequence

from oncowalk.model.graph import Columns
from oncowalk.queries.store.lock import Writer

_SAMPLES_AT_ONCE = 200


def flag_calls(writer: Writer, cohort: str, marked: Sequence[Columns], clear: bool) -> None:
    """Each of ``marked`` has the columns ``sample`` and ``flags``, and those that identify a call.

    With ``clear``, the cohort's earlier flags go first.
    """
    if clear:
        writer.run_batches("flags.clear", cohort=cohort)
    flags: dict[str, dict[str, str]] = {}
    positions: dict[str, set[int]] = {}
    for calls in marked:
        identifying = (calls[n].tolist() for n in ("position", "gene", "kind", "change", "alt"))
        for sample, text, *call in zip(calls["sample"], calls["flags"], *identifying, strict=True):
            flags.setdefault(sample, {})[" ".join(map(str, call))] = text
            positions.setdefault(sample, set()).add(call[0])
    rows = [{"id": id, "flags": flags[id], "positions": list(positions[id])} for id in flags]
    for first in range(0, len(rows), _SAMPLES_AT_ONCE):
        writer.run("flags.set", cohort=cohort, samples=rows[first : first + _SAMPLES_AT_ONCE])
