"""Source nodes: what each load supplied, kept as the file spelled it, and its options."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any, TypeVar

from oncowalk.model import Names, Samples
from oncowalk.model.samples import patients_by_sample, with_respellings
from oncowalk.queries.store.connection import Connection
from oncowalk.queries.store.lock import Writer
from oncowalk.queries.store.packing import pack, read_packed, rebuilt, write_parts

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Source:
    """One load, or one result computed from loads (then ``derived_from`` lists their ids)."""

    id: int
    kind: str
    name: str
    fingerprint: str
    """Equal for equal files, options and versions."""
    payload: str
    """The key of its packed value."""
    loaded: str
    cohort: str | None = None
    file: str | None = None
    path: str | None = None
    sha256: str | None = None
    options: str = "{}"
    account: list[str] = field(default_factory=list)
    naming: str | None = None
    """How its gene names fared against the HGNC table now loaded."""
    study: str | None = None
    derived_from: list[int] = field(default_factory=list)
    kept: int = 0
    """What the reader kept; ``size`` is what remains once names of one gene have been merged."""
    size: int = 0
    unit: str = ""
    directed: bool | None = None
    weighted: bool | None = None
    tumors: int | None = None
    normals: int | None = None
    sheet: bool = False
    """Whether a sample sheet named its patients, which then holds for the whole cohort."""
    state: str = "staged"
    settled: bool = False
    """Whether the node properties that it supplies have been set."""
    edits: str | None = None
    """How the graph differs from what it supplied, in words; None if it does not."""
    revision: str | None = None
    """A hash of that difference."""
    subtype: str | None = None
    selection: str | None = None
    """For an analysis's result, the inputs that were asked for, as JSON."""
    stale: bool | None = None
    """For an analysis's result, whether an input has changed since."""
    against: str | None = None
    """For an analysis's result of two cohorts, the second."""

    assay: str | None = None
    """For calls, the sort of assay that made them."""
    members: list[str] | None = None
    """The paths of its files, if it was loaded from a folder, a glob or a list."""
    bundle: str | None = None
    """The command and name of the load, if that gave several sources: "cbioportal prad"."""
    parts: int = 1
    """How many sources that load gave."""
    placed_by: list[str] | None = None
    """If reading it took genes' coordinates, the fingerprints of the tables of gene features."""
    batch: str | None = None
    """Where each file is a load of its own, the folder, glob or name that they came under."""

    @property
    def load_title(self) -> str:
        """The command and name of its load, which a later one must have to replace it."""
        return self.bundle or f"{self.kind} {self.name}"

    @property
    def load_name(self) -> str:
        return self.load_title.partition(" ")[2]

    @property
    def command(self) -> str:
        """The word after ``oncowalk load`` that brought it."""
        return self.load_title.partition(" ")[0]

    @property
    def is_result(self) -> bool:
        """Whether an analysis made it; then it outlasts its inputs, as a ranking does."""
        return self.selection is not None

    @property
    def title(self) -> str:
        return self.kind if self.name == self.kind else f"{self.kind} {self.name}"

    @property
    def full_title(self) -> str:
        if self.against:
            return f"{self.kind} {self.cohort} {self.name}"
        return self.title + (f" of {self.cohort}" if self.cohort else "")

    @property
    def manifest_key(self) -> str:
        return f"manifest {self.id}"


@dataclass(frozen=True)
class Manifest:
    """The nodes that a source refers to: known without unpacking its value."""

    typed: Names
    symbols: Names
    samples: Samples
    terms: Names
    """The keys of its kind's ``other_nodes``."""
    ids: Names | None = None
    """As in ``Naming``."""

    @cached_property
    def genes(self) -> Names:
        return self.symbols[self.symbols != ""]


def list_sources(connection: Connection) -> list[Source]:
    """Every source, by cohort, kind and name."""
    return [from_properties(Source, row["source"]) for row in connection.run("sources.list")]


def from_properties(kind: type[T], properties: dict[str, Any]) -> T:
    """A record from a node's properties, passing over any that an analyst added."""
    known = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{key: value for key, value in properties.items() if key in known})


def next_id(writer: Writer) -> int:
    return int(writer.run("marker.next_id")[0]["id"])


def create_source(writer: Writer, source: Source, manifest: Manifest) -> None:
    with writer.transaction() as transaction:
        transaction.run("sources.create", source=asdict(source))
        write_parts(transaction, source.manifest_key, pack(manifest))


def read_manifest(connection: Connection, source: Source) -> Manifest:
    return rebuilt(Manifest, read_packed(connection, source.manifest_key))


def known_patients(
    sources: Iterable[Source], manifest: Callable[[Source], Manifest]
) -> dict[str, str]:
    """What the sample sheets of one cohort's sources say of its samples, however spelled."""
    loads = [source for source in sources if source.sheet or not source.derived_from]
    known = patients_by_sample(manifest(source).samples for source in loads if source.sheet)
    return with_respellings(known, (manifest(it).samples for it in loads)) if loads[1:] else known


def read_as_typed(connection: Connection, source: Source, kind: type[T]) -> T:
    return rebuilt(kind, read_packed(connection, source.payload))


def read_value(
    connection: Connection, source: Source, kind: type[T], manifest: Manifest | None = None
) -> T:
    """The source's value under official symbols."""
    value: Any = read_as_typed(connection, source, kind)
    if source.derived_from or not hasattr(value, "renamed"):
        return value
    return value.renamed((manifest or read_manifest(connection, source)).symbols)


def switch(
    writer: Writer,
    added: Collection[Source],
    retired: Collection[Source],
    *,
    updates: Sequence[dict[str, Any]] = (),
    stale_runs: Collection[str] = (),
    removed_runs: Collection[str] = (),
    marker: dict[str, Any] | None = None,
) -> None:
    """The one transaction in which a change takes effect."""
    with writer.transaction() as transaction:
        transaction.run(
            "sources.switch",
            added=[source.id for source in added],
            retired=[source.id for source in retired],
        )
        transaction.run("sources.update", updates=list(updates))
        transaction.run("sources.mark_runs", stale=list(stale_runs), removed=list(removed_runs))
        if marker:
            transaction.run("marker.update", properties=marker)
