"""Model values as compressed Arrow bytes on (:Packed) nodes.

A matrix or a list of variants reads back a hundred times faster this way than as edges.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
import pyarrow as pa

from oncowalk.errors import ServerError
from oncowalk.queries.store.connection import Connection, Transaction
from oncowalk.queries.store.lock import Writer

T = TypeVar("T")
_PART_BYTES = 2 << 20
_PARTS_AT_ONCE = 8


class MissingBytesError(ServerError):
    """A packed value is not whole."""


def pack(value: Any) -> pa.Buffer:
    """A dataclass or mapping of arrays and scalars, as one Arrow row with a list for each array."""
    columns, scalars, shapes = {}, {}, {}
    for name, field in _flattened(value):
        if isinstance(field, np.ndarray):
            items = pa.array(field.ravel(), pa.large_string() if field.dtype == object else None)
            columns[name] = pa.LargeListArray.from_arrays([0, len(items)], items)
            shapes[name] = field.shape
        else:
            scalars[name] = field
    metadata = {"scalars": json.dumps(scalars), "shapes": json.dumps(shapes)}
    batch = pa.RecordBatch.from_pydict(columns, metadata=metadata)
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_stream(sink, batch.schema, options=options) as stream:
        stream.write_batch(batch)
    return sink.getvalue()


def unpack(packed: bytearray | pa.Buffer) -> dict[str, Any]:
    batch = pa.ipc.open_stream(packed).read_next_batch()
    found: dict[str, Any] = json.loads(batch.schema.metadata[b"scalars"])
    for name, shape in json.loads(batch.schema.metadata[b"shapes"]).items():
        items = batch[name].values.to_numpy(zero_copy_only=False, writable=True)
        found[name] = items.reshape(shape)
    return found


def rebuilt(kind: type[T], flat: Mapping[str, Any], prefix: str = "") -> T:
    """The dataclass that ``pack`` flattened; a field that was added since takes its default."""
    found = {}
    for name, hint in get_type_hints(kind).items():
        key = prefix + name
        if key in flat:
            found[name] = flat[key]
        elif any(stored.startswith(f"{key}.") for stored in flat):
            inner: Any = next(filter(is_dataclass, (hint, *get_args(hint))))
            found[name] = rebuilt(inner, flat, f"{key}.")
    return kind(**found)


def _flattened(value: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    for name, field in value.items():
        if is_dataclass(field):
            yield from _flattened(field, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def write_parts(
    transaction: Transaction, key: str, packed: pa.Buffer, parts: range | None = None
) -> None:
    for part in _parts(packed) if parts is None else parts:
        content = packed[part * _PART_BYTES : (part + 1) * _PART_BYTES].to_pybytes()
        transaction.run("packed.write", key=key, part=part, bytes=content)


def write_packed(writer: Writer, key: str, value: Any, task: str) -> None:
    """Write a value of any size, in as many transactions as the server's heap needs."""
    packed = pack(value)
    parts = _parts(packed)
    for start in parts[::_PARTS_AT_ONCE]:
        writer.progress(task, start, len(parts))
        with writer.transaction() as transaction:
            write_parts(transaction, key, packed, parts[start : start + _PARTS_AT_ONCE])


def _parts(packed: pa.Buffer) -> range:
    return range(-(-packed.size // _PART_BYTES))


def read_packed(connection: Connection, key: str) -> dict[str, Any]:
    packed = bytearray()
    for row in connection.stream("packed.read", key=key):
        packed += row["bytes"]
    try:
        return unpack(packed)
    except (pa.ArrowException, OSError, StopIteration) as error:
        raise MissingBytesError(
            "Data that oncowalk keeps on (:Packed) nodes has been deleted or edited.\n"
            "Restore a backup, or remove the affected load or scores and make them again."
        ) from error


def delete_packed(writer: Writer, key: str) -> None:
    while writer.run("packed.delete", key=key, limit=_PARTS_AT_ONCE)[0]["deleted"]:
        pass
