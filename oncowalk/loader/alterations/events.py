"""From calls as typed to a cohort's events."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.alterations.adjacent import joined_bases
from oncowalk.loader.alterations.calls import NOT_GENES, Calls
from oncowalk.loader.alterations.fusion_calls import repeated_fusions
from oncowalk.loader.alterations.protein_changes import protein_changes
from oncowalk.loader.alterations.repeats import repeated
from oncowalk.loader.alterations.tumors import Selection, tumors_of
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import Column, flags, listed, shared
from oncowalk.model import Alterations, Names, names


def events(calls: Calls, selection: Selection) -> Alterations:
    """The chosen tumours, and each of their events once."""
    value, tally = _kept(calls, selection), calls.tally
    if value.assay == "variants":
        value = _each_event_once(value, tally)
    elif value.assay == "fusions":
        tally.drop_among_kept(repeats := repeated_fusions(value), "repeats")
        lists_all = calls.lists_all or bool(calls.sequenced) or selection.sheet is not None
        value = replace(value.of_calls(~repeats), lists_all=lists_all)
    return value


def _kept(calls: Calls, selection: Selection) -> Alterations:
    tumors, sample = tumors_of(calls, selection)
    kept = calls.tally.kept
    change = calls.change.take(kept)
    named = ~flags(pc.is_in(calls.gene.distinct, pa.array(NOT_GENES)))
    gene = (np.cumsum(named, dtype=np.int32) - 1)[calls.gene.code[kept]]
    changes, residue = protein_changes(change.distinct)
    return Alterations(
        calls.assay,
        calls.gene.values[named],
        tumors,
        gene,
        sample[kept],
        calls.kind[kept],
        residue[change.code],
        changes.code[change.code],
        changes.values,
        variants=calls.variants and calls.variants.take(kept),
        gene_ids=names(dict.fromkeys(calls.gene_ids)) if calls.gene_ids else None,
    )


def _each_event_once(value: Alterations, tally: Tally) -> Alterations:
    repeats = repeated(value)
    tally.drop_among_kept(repeats, "repeats")
    value, adjacent = joined_bases(value.of_calls(~repeats))
    tally.drop_among_kept(adjacent, "joined to an adjacent base")
    return value.of_calls(~adjacent)


def tumor_count(value: Alterations) -> str:
    return f"{len(value.samples):,} tumours of {len(value.patients[0]):,} patients."


def on_panel(value: Alterations, panel: Names) -> Alterations:
    """Mark the panel's genes. ``renamed`` drops the other calls, once aliases are resolved."""
    called, covered = shared(Column.of(value.genes).at(value.gene), Column.of(panel))
    marked = np.zeros(len(called.values), dtype=bool)
    marked[covered.code] = True
    return replace(value, genes=called.values, gene=called.code, panel=marked)


def off_panel(value: Alterations) -> Counter[str]:
    """The calls of each gene that its panel does not name."""
    capitals = {gene.upper() for gene in value.genes[value.panel]}
    calls = zip(value.genes, np.bincount(value.gene).tolist(), strict=False)
    return Counter({gene: count for gene, count in calls if count and gene.upper() not in capitals})


def off_panel_clause(outside: Counter[str], unit: str) -> str:
    most = listed([gene for gene, _ in outside.most_common()], 4)
    return (
        f"{outside.total():,} {unit} name other genes, and count only where that is another name "
        f"of a panel gene: {most}"
    )
