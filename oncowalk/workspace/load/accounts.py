"""The short account that ends each load."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from oncowalk.model import Account, InputKind, Naming
from oncowalk.queries.store.settle import Settled
from oncowalk.queries.store.sources import Source

Outcome = Literal["loaded", "replaced", "restored", "unchanged"]
_SHOWN = 3
LISTED_OUTCOMES = ("renamed", "ambiguous", "unknown")


@dataclass(frozen=True)
class LoadResult:
    """What became of one load. ``str()`` gives its account."""

    source: Source
    outcome: Outcome
    account: Account | None = None
    """The reader's counts; None when nothing had changed, so that nothing was read."""
    warnings: list[str] = field(default_factory=list)
    siblings: Sequence[Source] = ()
    """The other sources that it stands for: one for each further panel, or part unchanged."""
    naming: str | None = None
    """How the gene names of them all fared."""

    @property
    def sources(self) -> list[Source]:
        return [self.source, *self.siblings]

    def __str__(self) -> str:
        source = self.source
        if self.outcome == "unchanged":
            return f"{_whole(source)}: already loaded, nothing to do."
        if self.siblings:
            totals: dict[str, Any] = {
                name: sum(getattr(it, name) or 0 for it in self.sources)
                for name in ("size", "kept", "tumors")
            }
            shared = self.siblings[-1].name.rpartition(":")[0]
            source = replace(source, name=shared, naming=self.naming, **totals)
        details = [*source.account, *([source.naming] if source.naming else [])]
        if (merged := source.kept - source.size) > 0:
            details.append(f"Resolving names merged or left out {merged:,} more.")
        details += [f"Warning: {warning}" for warning in self.warnings]
        return "\n  ".join([f"{source.full_title}: {self.outcome}, {content(source)}.", *details])


@dataclass(frozen=True)
class ChangeResult:
    """What a load, a study or a removal did. ``str()`` gives the whole account."""

    loads: list[LoadResult]
    effects: list[str]
    """What followed: coexpression computed, sources removed, rankings gone stale."""

    def __str__(self) -> str:
        atlas = [load for load in self.loads if load.source.kind == InputKind.ATLAS]
        brief = atlas if len(atlas) > _SHOWN else []
        lines = [
            line
            for load in self.loads
            for number, line in enumerate(str(load).splitlines())
            if not number or load not in brief or line.startswith("  Warning")
        ]
        return "\n".join([*lines, *self.effects])


def content(source: Source) -> str:
    if source.kind == InputKind.ATLAS and not source.size:
        return f"the variants of the cohort {source.file}"
    text = f"{source.size:,} {source.unit}"
    if source.directed is not None:
        text = f"{source.size:,} {'directed' if source.directed else 'undirected'} edges"
    if source.tumors is not None:
        text += f" in {source.tumors:,} tumours"
    return text + (f" and {source.normals:,} normals" if source.normals else "")


def titles(sources: Collection[Source]) -> list[str]:
    """The sources' titles; all the parts of one load go by the load's."""
    held = Counter((source.bundle, source.cohort) for source in sources)
    return list(
        dict.fromkeys(
            _whole(it) if held[it.bundle, it.cohort] == it.parts else it.full_title
            for it in sources
        )
    )


def _whole(source: Source) -> str:
    return replace(source, kind=source.command, name=source.load_name).full_title


def account_lines(account: Account) -> Iterator[str]:
    if account.read or account.notes:
        yield f"Read {account.read:,} {account.unit} ({account.format}); kept {account.kept:,}."
    if dropped := [f"{count:,} {reason}" for reason, count in account.dropped.items() if count]:
        yield f"Dropped {'; '.join(dropped)}."
    yield from account.notes
    yield from (f"Warning: {warning}" for warning in account.warnings)


def naming_line(naming: Naming) -> str | None:
    counts = Counter(dict(zip(naming.typed, naming.outcome, strict=True)).values())
    total = counts.total()
    if not total:
        return None
    if counts["unchecked"] == total:
        return f"{total:,} gene names, taken as typed: no HGNC table is loaded."
    words = {"identifier": "mapped from ids", "unchecked": "taken as typed"}
    order = ("approved", "identifier", "unchecked", *LISTED_OUTCOMES)
    parts = [f"{counts[key]:,} {words.get(key, key)}" for key in order if counts[key]]
    hint = " (`oncowalk names` lists them)" if any(counts[key] for key in LISTED_OUTCOMES) else ""
    return f"{total:,} gene names: {', '.join(parts)}{hint}."


def settled_lines(settled: Settled) -> Iterator[str]:
    """What became of the things that analysts had put on nodes."""
    by_name: dict[str, list[str]] = {}
    for kept in settled.hand_set:
        by_name.setdefault(f"{kept.label}.{kept.name}", []).append(kept.key)
    for name, keys in by_name.items():
        yield f"Kept the {name} set by hand on {first_few(keys)}, though the file has another."
    if moves := [f"{merge.old} to {merge.new}" for merge in settled.merges]:
        yield f"Moved scores, notes and edges to new symbols: {first_few(moves)}."
    for merge in settled.merges:
        for name, renamed in merge.renamed.items():
            yield f"{merge.new} had its own {name}, so that of {merge.old} is now its {renamed}."


def first_few(words: list[str]) -> str:
    more = f" and {len(words) - _SHOWN:,} more" if len(words) > _SHOWN else ""
    return ", ".join(words[:_SHOWN]) + more
