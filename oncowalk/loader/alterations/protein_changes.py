"""Protein changes in one spelling, and the residues that they start at."""

import string

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.table.columns import MISSING, Column
from oncowalk.model import Index
from oncowalk.model.alterations import FUSED

_NO_CHANGE = pa.array([*MISSING, "__UNKNOWN__"])
_NOT_DIGITS = string.ascii_letters + ".(*-"
_RESIDUE_DIGITS = 6


def protein_changes(typed: pa.Array) -> tuple[Column, Index]:
    """Each change as "p.V600E", with "" for none, and the residue that it starts at."""
    text = pc.if_else(pc.is_in(typed, _NO_CHANGE), "", typed)
    if (odd := pc.invert(pc.starts_with(text, "p."))).true_count:
        odd = pc.and_not(odd, pc.match_substring(text, FUSED))
        mended = pc.replace_substring_regex(text.filter(odd), r"^(?:.*:p\.|([A-Z*]\d))", r"p.\1")
        text = pc.replace_with_mask(text, odd, mended)
    text = pc.replace_substring(text, "%3D", "=")
    digits = pc.ascii_ltrim(pc.if_else(pc.starts_with(text, "p."), text, ""), _NOT_DIGITS)
    return Column.of(text), _leading_numbers(digits)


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
