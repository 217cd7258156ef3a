"""R's serialization format, written by hand so that a test can make any object cheaply."""

import gzip
import struct

import numpy as np

NA = -(2**31)
_END = struct.pack(">i", 254)
_HAS_ATTRIBUTES = 0x200


def ints(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


def char(text):
    return ints(9, -1) if text is None else ints(0x8009, len(text.encode())) + text.encode()


def pairs(**items):
    tagged = (ints(0x402, 1) + char(key.replace("_", ".")) + item for key, item in items.items())
    return b"".join(tagged) + _END


def _object(kind, length, body, attributes):
    if not attributes:
        return ints(kind, length) + body
    return ints(kind | _HAS_ATTRIBUTES, length) + body + pairs(**attributes)


def strings(texts, **attributes):
    return _object(16, len(texts), b"".join(map(char, texts)), attributes)


def integers(numbers, kind=13, **attributes):
    return _object(kind, len(numbers), np.asarray(numbers, ">i4").tobytes(), attributes)


def reals(numbers, **attributes):
    return _object(14, len(numbers), np.asarray(numbers, ">f8").tobytes(), attributes)


def generic(parts, **attributes):
    return _object(19, len(parts), b"".join(parts), attributes)


def factor(codes, levels):
    return integers(codes, levels=strings(levels), **{"class": strings(["factor"])})


def frame(rows, **columns):
    attributes = {"class": strings(["data.frame"]), "row_names": integers([NA, -rows])}
    return generic(list(columns.values()), names=strings(list(columns)), **attributes)


def s4(**slots):
    return ints(25 | _HAS_ATTRIBUTES) + pairs(**slots)


def sequence(length):
    """``1:length``, as R keeps it."""
    info = ints(2, 1) + char("compact_intseq") + ints(2, 1) + char("base") + _END
    return ints(238) + info + reals([length, 1, 1]) + _END


def rds(item):
    return gzip.compress(b"X\n" + ints(3, 0x40000, 0x30500, 5) + b"UTF-8" + item, 1)


def rda(**items):
    return gzip.compress(b"RDX2\nX\n" + ints(2, 0x40000, 0x20300) + pairs(**items), 1)
