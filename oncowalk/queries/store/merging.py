"""Hand all that a gene's node holds to the node of its new symbol."""

from collections.abc import Collection
from dataclasses import dataclass

from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.runs import Run


@dataclass(frozen=True)
class Merge:
    old: str
    new: str
    renamed: dict[str, str]
    """For each property that the two held with different values, where the old one's now is."""


def merge_gene(writer: Writer, old: str, new: str, runs: Collection[Run]) -> Merge:
    """Of two scores in one ranking, the new symbol's stays. Nothing of an analyst's is dropped."""
    with writer.transaction() as transaction:
        theirs, ours = (
            transaction.run("nodes.gene_properties", symbol=symbol)[0]["properties"]
            for symbol in (old, new)
        )
        scored = [run for run in runs if run.score_property in ours]
        outranked = {name for run in scored for name in (run.score_property, run.rank_property)}
        handed = {}
        for name in sorted(theirs.keys() - outranked - {"symbol"}):
            target = name
            while ours.get(target, theirs[name]) != theirs[name] or (
                target != name and target in theirs
            ):
                target += "_" + "".join(c if c.isalnum() else "_" for c in old)
            handed[name] = target
        transaction.run("nodes.merge_gene", old=old, new=new, handed=list(handed.items()))
        transaction.run("runs.rename_top_gene", old=old, new=new, handed=list(handed))
    return Merge(old, new, {name: target for name, target in handed.items() if target != name})
