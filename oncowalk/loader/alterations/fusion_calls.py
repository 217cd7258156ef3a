"""The calls of a table of fusions: one for each fused gene."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.alterations.calls import Calls
from oncowalk.loader.alterations.fusion_names import (
    fusion_name,
    gene_named,
    genes_in,
    with_fusions_named,
)
from oncowalk.loader.alterations.fusion_table import FusionTable
from oncowalk.loader.alterations.read_counts import whole_numbers
from oncowalk.loader.alterations.repeats import groups
from oncowalk.loader.table.accounting import Tally
from oncowalk.loader.table.columns import MISSING, Column, any_numbers, flags, shared, stacked
from oncowalk.loader.table.layout import key
from oncowalk.loader.table.tables import Table
from oncowalk.model import AlterationKind, Alterations, Flags, Floats
from oncowalk.model.alterations import OUT_OF_FRAME, READ_THROUGH
from oncowalk.model.variants import Variants

_READ_THROUGH_BASES = 200_000
_BREAKPOINT = r"^(?i:chr)?(?P<chromosome>[^:]+):(?P<position>\d+):?(?P<strand>[+-]?)"
_PLAIN_NAME = r"^(?P<first>[A-Z][A-Z\d][\w.]+)(?:--|::)(?P<second>[A-Z][A-Z\d][\w.]+)$"
"""The usual name, which Arrow cuts many times faster than ``genes_in``."""
_PROTEIN_FUSION = re.compile(r"\{([^:{}]+):([^:{}]+)\}")
"""How cBioPortal's ``Event_Info`` gives the order in the protein, whichever site comes first."""
_TRANSCRIPTS = re.compile(r"([\w.-]+?) *\(NM_[\d.]+\) *- *([\w.-]+) *\(NM_")
"""How its ``Comments`` give that order, which the names in ``data_fusions.txt`` may lack."""
_SHIFTED = {"outofframe", "frameshift", "stopcodon"}


def fusion_calls(table: Table, cancer_type: str | None) -> Calls:
    rows = FusionTable.read(table, cancer_type)
    text = rows.text
    first, second = _genes(rows, table)
    if "gene" in rows.present:
        sides, gene, name = 1, text["gene"], _as_transcribed(text["name"], text["comment"])
    else:
        sides, gene = 2, stacked(first, second)
        name = stacked(*[_names(first, second, text["event"])] * 2)
    row = np.tile(np.arange(len(first)), sides)
    unfused = first.among([""]) & second.among([""]) & text["gene"].among(MISSING)
    tally = Tally.of(table.stream, "fusions", "fused genes", len(row))
    tally.count(sides * rows.other_cancers, "in other cancers")
    tally.notes += rows.notes
    tally.drop(text["sample"].among([""])[row], "without a sample")
    tally.drop(text["status"].where(lambda word: word.lower() == "germline")[row], "germline")
    tally.drop(text["confidence"].where(lambda word: word.lower() == "low")[row], "low confidence")
    kind = np.full(len(row), AlterationKind.FUSION, dtype=np.int8)
    calls = Calls(
        "fusions",
        gene,
        text["sample"].at(row),
        kind,
        name,
        tally,
        _breakpoints(rows, sides),
        text["patient"].at(row) if "patient" in rows.present else None,
        sequenced=rows.sequenced,
        lists_all=bool(unfused.any()),
    )
    return calls if sides == 2 else with_fusions_named(calls)


def repeated_fusions(calls: Alterations) -> Flags:
    """All but the first of a tumour's calls with one gene, fusion and breakpoint."""
    keys = calls.sample, calls.gene, calls.change, calls.details.position
    return pd.Index(groups(keys)).duplicated()


def _genes(rows: FusionTable, table: Table) -> tuple[Column, Column]:
    """Each fusion's 5' and 3' gene; "" for none."""
    if "gene" in rows.present or rows.present >= {"first", "second"}:
        return rows.text["first"].mapped(gene_named), rows.text["second"].mapped(gene_named)
    name = rows.text["name"]
    plain = pc.extract_regex(name.distinct, _PLAIN_NAME)
    odd, pairs = np.flatnonzero(flags(plain.is_null())), []
    for cell in name.values[odd]:
        if (pair := genes_in(cell) if gene_named(cell) else ("", "")) is None:
            raise table.error_at(cell, f"{cell!r} does not name two genes. Write it as BCR::ABL1.")
        pairs.append(pair)
    first, second = (
        Column.of(genes.fill_null(""))
        .with_cells(odd, Column.of([pair[side] for pair in pairs]))
        .take(name.code)
        for side, genes in enumerate(plain.flatten())
    )
    return first, second


def _names(first: Column, second: Column, event: Column) -> Column:
    turned = [found and (found[2], found[1]) for found in map(_PROTEIN_FUSION.search, event.values)]
    pairs = zip(first.cells.tolist(), second.cells.tolist(), strict=True)
    return Column.of(
        [
            fusion_name(*(pair[::-1] if turned[code] == pair else pair))
            for pair, code in zip(pairs, event.code.tolist(), strict=True)
        ]
    )


def _as_transcribed(name: Column, comment: Column) -> Column:
    """Each name, turned round if its comment gives the same genes in the other order."""
    told = [_TRANSCRIPTS.match(text) for text in comment.values]
    rows = zip(name.cells.tolist(), (told[code] for code in comment.code.tolist()), strict=True)
    return Column.of(
        [
            fusion_name(*it.groups()) if it and genes_in(cell, it[1]) == (it[2], it[1]) else cell
            for cell, it in rows
        ]
    )


def _breakpoints(rows: FusionTable, sides: int) -> Variants:
    """``filter`` says whether it may be a read-through, and is out of frame, if the table tells."""
    (own, start, strand), (other, end, onward) = _side(rows, "1"), _side(rows, "2")
    chromosome, count = stacked(own, other), len(own)
    together = (chromosome.code[:count] == chromosome.code[count:]) & (strand == onward)
    downstream = (end - start) * strand
    read_through: Flags = together & (downstream > 0) & (downstream < _READ_THROUGH_BASES)
    in_dna = rows.text["dna"].where(lambda word: word.lower() in ("yes", "true"))
    judged = (strand * onward != 0) & np.isfinite(downstream)
    verdict = np.select([in_dna, read_through, judged], [1, 2, 1]).astype(np.int32)
    verdict += 3 * rows.text["frame"].where(lambda word: key(word) in _SHIFTED)
    verdicts = ["", "PASS", READ_THROUGH]
    verdicts += [f"{word};{OUT_OF_FRAME}".lstrip(";") for word in verdicts]
    words, chromosome = shared(Column.of(verdicts), chromosome)
    # A row for one gene does not say which breakpoint is that gene's.
    position = np.concatenate([start, end]) * (sides - 1)
    return replace(
        Variants.unknown(2 * count),
        words=words.values,
        chromosome=chromosome.code,
        position=whole_numbers(position),
        filter=np.tile(words.code[verdict], 2),
    ).take(np.arange(sides * count))


def _side(rows: FusionTable, side: str) -> tuple[Column, Floats, Floats]:
    """The chromosome, position and transcribed strand (0 if unknown) of one breakpoint."""
    text = rows.text
    chromosome, position, strand = (text[it + side] for it in ("chromosome", "position", "strand"))
    if f"breakpoint{side}" in rows.present:
        joined = text[f"breakpoint{side}"]
        name, digits, sign = pc.extract_regex(joined.distinct, _BREAKPOINT).flatten()
        chromosome, within = (Column.of(it.fill_null("")).at(joined.code) for it in (name, sign))
        strand = strand if f"strand{side}" in rows.present else within
        bases = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)[joined.code]
    else:
        bases = any_numbers(position.distinct)[position.code]
        bases[bases % 1 > 0] = np.nan  # 123.458 is a spreadsheet's 123,458.
    return (
        chromosome.mapped(lambda name: "" if name in MISSING else re.sub("(?i)^chr", "", name)),
        bases,
        strand.each(lambda sign: {"+": 1, "-": -1}.get(sign[-1:], 0), np.float64),
    )
