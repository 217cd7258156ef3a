"""R's serialization format (R Internals, section 1.8), parsed by rdata within the limits."""

import re
import warnings
from collections.abc import Callable
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from rdata.missing import R_INT_NA
from rdata.parser import DEFAULT_ALTREP_MAP, RData, RObject, RObjectType, parse_data

from oncowalk.loader.table import limits
from oncowalk.loader.table.origin import Origin
from oncowalk.loader.table.r_strings import CutStrings

NUMBERS = {RObjectType.REAL: ">f8", RObjectType.INT: ">i4", RObjectType.LGL: ">i4"}

_CHUNK = 1 << 18
_LARGE = 1 << 22
_STRING = re.compile(rb"\0(?:\x04\0|\0[\x80\x40\x20])\x09|\0\0\0\x09(?:\xff{4}|\0\0\0\0)")
"""The flags that start a string: ASCII, UTF-8, Latin-1 or bytes; or NA, or empty."""


def parse_r_data(origin: Origin, file: BinaryIO) -> tuple[RData, CutStrings]:
    """The objects of a decompressed file, and the character vectors that were cut out of them.

    rdata holds an array four times over: 2.6 GB for a network of 9,000 genes. So a large first
    array is read here, as float32, and rdata parses the file with an empty array in its place.
    """
    data = bytearray()
    kind = _read_header(file, data)
    values = None
    if kind in NUMBERS and (length := _read_int(file, data)) > _LARGE:
        values = _read_array(origin, file, np.dtype(NUMBERS[kind]), length)
        data[-4:] = bytes(4)
    while piece := file.read(_CHUNK * 16):
        data += piece
        limits.R_TABLE_BYTES.check(len(data), origin)
    strings = CutStrings.of(data, origin)
    loose = islice(_STRING.finditer(strings.rest), limits.R_STRINGS.most + 1)
    limits.R_STRINGS.check(sum(1 for _ in loose), origin)
    with warnings.catch_warnings(action="ignore"):
        parsed = parse_data(strings.rest, altrep_constructor_dict=_limited_sequences(origin))
    if values is not None:
        top = parsed.object
        (top.value[0] if top.info.type == RObjectType.LIST else top).value = values
    return parsed, strings


def _read(file: BinaryIO, size: int) -> bytes:
    piece = file.read(size)
    if len(piece) < size:
        raise EOFError("it ends inside an object")
    return piece


def _read_int(file: BinaryIO, data: bytearray) -> int:
    data += _read(file, 4)
    return int.from_bytes(data[-4:])


def _read_header(file: BinaryIO, data: bytearray) -> RObjectType:
    """Append all that comes before the first object's length, and give that object's type."""

    def ints(count: int) -> list[int]:
        return [_read_int(file, data) for _ in range(count)]

    def text(length: int) -> None:
        data.extend(_read(file, min(length, limits.LINE_BYTES.most)))

    text(2)
    if named := data == b"RD":  # .rda: a list of objects, each after its name
        text(5)
    if ints(3)[0] == 3:  # this version of the format names its encoding
        text(*ints(1))
    kind = RObjectType(ints(1)[0] & 0xFF)
    if named and kind == RObjectType.LIST:
        text(ints(3)[-1])
        kind = RObjectType(ints(1)[0] & 0xFF)
    return kind


def _read_array(
    origin: Origin, file: BinaryIO, stored: np.dtype[Any], length: int
) -> NDArray[np.float32]:
    limits.R_BYTES.check(length * stored.itemsize, origin)
    values = np.empty(length, np.float32)
    for start in range(0, length, _CHUNK):
        part = values[start : start + _CHUNK]
        numbers = np.frombuffer(_read(file, len(part) * stored.itemsize), stored)
        part[:] = numbers
        if stored.kind == "i":
            part[numbers == R_INT_NA] = np.nan
    return values


def _limited_sequences(origin: Origin) -> dict[bytes, Any]:
    """R stores ``1:n`` as three numbers, and its text as that; rdata writes both out in full."""
    total = 0

    def limited(name: bytes, length: Callable[[RObject], float]) -> Callable[[RObject], Any]:
        def construct(state: RObject) -> Any:
            nonlocal total
            total += int(length(state))
            limits.R_STRINGS.check(total, origin)
            return DEFAULT_ALTREP_MAP[name](state)

        return construct

    lengths: dict[bytes, Callable[[RObject], float]] = {
        b"compact_intseq": lambda state: state.value[0],
        b"compact_realseq": lambda state: state.value[0],
        b"deferred_string": lambda state: len(state.value[0].value),
    }
    return {**DEFAULT_ALTREP_MAP, **{name: limited(name, of) for name, of in lengths.items()}}
