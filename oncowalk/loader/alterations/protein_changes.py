"""Protein changes in one spelling, and the residues that they start at."""

import string

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.table.columns import MISSING, Column
from oncowalk.model import Index
from oncowalk.model.alterations import FUSED

_NO_CHANGE = pa.array([*MISSING, "__UNKNOWN__"])
_NOT_DIGITS = string.ascii_letters + ".(*-"
_OTHER_START = r"^(?:.*:p\.|((?:[A-Z*]|[A-Z][a-z]{2})\d))"
_RESIDUE_DIGITS = 6
_FIRST_NUMBER = r"^(?:\?-)?(?P<residue>[1-9]\d*)"
_THREE_LETTERS = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val"
_LETTERS = dict(zip(_THREE_LETTERS.split(), "ARNDCQEGHILKMFPSTWYV", strict=True))
_LETTERS |= {"Sec": "U", "Xaa": "X", "Ter": "*"}


def protein_changes(typed: pa.Array) -> tuple[Column, Index]:
    """Each change as "p.V600E", with "" for none, and the residue that it starts at."""
    text = pc.if_else(pc.is_in(typed, _NO_CHANGE), "", typed)
    if (odd := pc.invert(pc.starts_with(text, "p."))).true_count:
        odd = pc.and_not(odd, pc.match_substring(text, FUSED))
        mended = pc.replace_substring_regex(text.filter(odd), _OTHER_START, r"p.\1")
        text = pc.replace_with_mask(text, odd, mended)
    text = pc.replace_substring(text, "%3D", "=")
    if (long := pc.match_substring_regex(text, r"^p\.(\(|(\*\d+)?[A-Z][a-z]{2})")).true_count:
        text = pc.replace_with_mask(text, long, _in_one_letter(text.filter(long)))
    digits = pc.ascii_ltrim(pc.if_else(pc.starts_with(text, "p."), text, ""), _NOT_DIGITS)
    return Column.of(text), _leading_numbers(digits)


def from_amino_acids(position: Column, acids: Column) -> Column:
    """Changes from VEP's Protein_position (600, 600-601 or 600/766) and Amino_acids (V/E, or V)."""
    row, pairs = pd.factorize(position.code.astype(np.int64) << 32 | acids.code)
    residue = pc.extract_regex(position.distinct, _FIRST_NUMBER).flatten()[0].take(pairs >> 32)
    sides = [_around_residue(it) for it in acids.values]
    old, new = (pa.array([it[i] for it in sides], pa.string()) for i in (0, 1))
    parts = old.take(pairs & 0xFFFFFFFF), residue, new.take(pairs & 0xFFFFFFFF)
    return Column.of(pc.binary_join_element_wise(*parts, "").fill_null("")).at(row)


def _around_residue(acids: str) -> tuple[str | None, str]:
    """What a change has before and after its number; None if there is no change."""
    old, changed, new = acids.partition("/")
    if old in ("", "NA") or (old == "-" and not changed):
        return None, ""
    if old == "?":
        return "p.", "?"
    if "X" in new:
        return f"p.{old[:1].strip('-')}", "fs"
    if old == "-":
        return "p.", f"ins{new}"
    return f"p.{old}", "del" if new == "-" else new or "="


def _in_one_letter(text: pa.Array) -> pa.Array:
    """All in one string, since a search for each amino acid is then one pass."""
    joined = "\0".join(it.replace("\0", "") for it in text.to_pylist())
    joined = joined.replace("(", "").replace(")", "")
    for three, one in _LETTERS.items():
        joined = joined.replace(three, one)
    return pa.array(joined.split("\0"), pa.string())


def _leading_numbers(text: pa.Array) -> Index:
    """The number that each string starts with, or 0; several times faster than a regex."""
    length = pc.binary_length(text).to_numpy()
    data = np.frombuffer(
        pc.binary_join(pa.ListArray.from_arrays([0, len(text)], text), " ")[0]
        .as_buffer()
        .to_pybytes()
        + b" ",
        np.uint8,
    )
    at, number = np.cumsum(length + 1) - length - 1, np.zeros(len(text), dtype=np.int32)
    for _ in range(_RESIDUE_DIGITS):
        digit = data[at] - np.uint8(ord("0"))
        more = digit < 10
        number = np.where(more, number * 10 + digit, number)
        at += more
    return number
