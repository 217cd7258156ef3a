"""Keep the atlas in step with its loads, the cohorts that they name, and the gene tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oncowalk import __version__
from oncowalk.errors import MissingDataError
from oncowalk.model import Atlas, GeneFeatures, InputKind, Inputs
from oncowalk.queries.store.sources import Source
from oncowalk.queries.store.staging import draft
from oncowalk.system import in_parallel
from oncowalk.workspace.atlas.kinds import POOLED, SUMMARY
from oncowalk.workspace.contents import Contents, share_enough
from oncowalk.workspace.load.accounts import first_few
from oncowalk.workspace.load.pending import Pending
from oncowalk.workspace.naming import fingerprint, folded, listing


def build_atlas(pending: Pending) -> Iterator[str]:
    """Stage the summaries that are missing or out of date, then the pool; yields what to say."""
    after = pending.after()
    files = {member: _files(pending, after, member) for member in after.of(InputKind.ATLAS)}
    tables = after.of(InputKind.FEATURES) + after.of(InputKind.CATALOG)
    wanted = {
        member: _derived(SUMMARY.name, member.name, [member, *own, *_sheets(after, own), *tables])
        for member, own in files.items()
        if own
    }
    prints = {source.fingerprint for source in wanted.values()}
    pending.retire(it for it in after.of(SUMMARY.name) if it.fingerprint not in prints)
    held = {source.fingerprint for source in pending.current(SUMMARY.name)}
    missing = [member for member, source in wanted.items() if source.fingerprint not in held]
    made: dict[Source, Atlas] = {}
    doubted = []
    summaries = _summaries(after, {member: files[member] for member in missing})
    for done, (member, (summary, warnings)) in enumerate(zip(missing, summaries, strict=True)):
        pending.writer.progress("Building the atlas", done, len(missing))
        source = replace(wanted[member], account=list(warnings))
        made[pending.add(source, summary, None, summary)] = summary
        doubted += [member.name] * bool(warnings)

    parts = pending.current(SUMMARY.name)
    source = _derived(POOLED.name, POOLED.name, parts)
    if not parts or any(
        it.fingerprint == source.fingerprint for it in pending.current(POOLED.name)
    ):
        return
    from oncowalk.ranking.driver_model.atlas.summary import pooled

    atlas = pooled([made[it] if it in made else after.value(it) for it in parts])
    pending.retire(pending.current(POOLED.name))
    pending.add(source, atlas, None, atlas)
    tumors, genes = len(atlas.tumors.patient), len(set(atlas.selected.gene))
    cohorts = f"{len(atlas):,} cohort{'s' * (len(atlas) > 1)}"
    yield f"The atlas has {cohorts} with {tumors:,} tumours, and {genes:,} selected genes."
    if repeats := [part.name for part in parts if part.name not in atlas.cohorts]:
        yield f"Not counted, as most of their tumours are in another cohort: {first_few(repeats)}."
    if doubted:
        yield f"Quality control discounted artefacts or regrouped tumours in {first_few(doubted)}."
    if not after.of(InputKind.FEATURES):
        yield "Long genes may pass for selected; add lengths with `oncowalk load gene-features`."


def _files(pending: Pending, after: Contents, member: Source) -> list[Source]:
    """The sources of a member's calls; none if it names a cohort whose variants have gone."""
    if member.size or not (named := after.value(member).cohort):
        return [member]
    with_variants = [
        source
        for source in after.sources
        if source.kind == InputKind.ALTERATIONS and source.assay in (None, "variants")
    ]
    files = [source for source in with_variants if folded(source.cohort or "") == folded(named)]
    if not files and member in pending.added:
        known = sorted({source.cohort or "" for source in with_variants})
        raise MissingDataError(
            f"{named!r} is neither a file nor a loaded cohort with variants; "
            + (f"those are {listing(known)}." if known else "check the path.")
        )
    return files


def _sheets(contents: Contents, files: Sequence[Source]) -> list[Source]:
    return contents.sheets(files[0].cohort) if files[0].cohort else []


def _derived(kind: str, name: str, sources: Sequence[Source]) -> Source:
    ids = sorted({source.id for source in sources})
    return draft(kind, name, fingerprint(__version__, name, ids), derived_from=ids)


def _summaries(
    contents: Contents, files: dict[Source, list[Source]]
) -> Iterator[tuple[Atlas, tuple[str, ...]]]:
    if not files:
        return
    from oncowalk.ranking.driver_model.atlas.summary import summarize

    tables = [contents.value(source) for source in contents.of(InputKind.FEATURES)]
    shared = Inputs(catalog=contents.catalog)

    def summary(member: Source) -> tuple[Atlas, tuple[str, ...]]:
        values = map(contents.value, files[member])
        calls = tuple(getattr(value, "calls", value) for value in values)
        genes = {gene for file in calls for gene in file.genes}
        own = [table for table in tables if share_enough(table.genes, genes)]
        features = GeneFeatures.joined(own) if own else None
        return summarize(member.name, replace(shared, alterations=calls, features=features))

    yield from in_parallel(summary, files, most=4)
