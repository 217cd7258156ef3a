"""Gene identity: the approved symbol that each name in a file stands for."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.table.columns import flags
from oncowalk.model import Flags, GeneCatalog, Names, Naming, names

_Lookup = dict[str, str]
"""From a name in capitals to its symbol, or to several joined by ", "."""
_Resolution = tuple[str, str, str]
"""A symbol, an outcome and a detail, as in `Naming`."""

_OPEN_READING_FRAME = re.compile(r"\b(C(?:\d+|X|Y))ORF(?=\d)")
_ENSEMBL = re.compile(r"(ENSG\d{11})(?:\.\d+(?:_\d+)?)?(?:_PAR_Y)?")
_ENTREZ = re.compile(r"(?:ENTREZ(?:GENE)?:|NCBIGENE:|GENEID:)?(\d+)")
_FORMATTED_ID = re.compile(r"\d+\.0|\d{1,3}([,. ]\d{3})+")
_UNIPROT = re.compile(
    r"(?:UNIPROT(?:KB)?:)?([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\w+)?"
)
_WHOLE = r"^\d{1,9}(\.0)?$"
REFSEQ = re.compile(r"([NX][MR]_\d+)(?:\.\d+)?")
_WITH_ID = re.compile(
    r"(?P<symbol>[^\s(|]+?)(?: ?\(|\.\.|_(?=ENSG))(?P<id>\d+|ENSG\d{11}(?:\.\d+)?)[).]?"
    r"|(?P<ensembl>ENSG\d{11}(?:\.\d+)?)(?:[_:](?!PAR_Y|\d)| \()(?P<name>[^\s)]+)\)?"
)
"""DepMap's ``TP53 (7157)``, R's ``TP53..7157.`` for that, and RSEM's ``ENSG00000141510_TP53``."""
_MOUSE = re.compile(r"(?!C\w+orf)[A-Z][a-z][a-z\d]*")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_LONGER_STEMS = {"MAR": ("MARC", "MARCH"), "SEP": ("SEPT",), "APR": ("APRIL",)}
_MONTH = "|".join(_MONTHS)
_DATE = re.compile(
    rf"(?P<day>\d\d?)[-. ]+(?P<month>{_MONTH})(?:[- ]\d\d(?:\d\d)?)?"
    rf"|(?P<name>{_MONTH})[- ](?P<n>\d\d)"
    r"|\d{4}-(?P<iso_month>\d\d)-(?P<iso_day>\d\d)(?:[ T]00:00:00)?"
    r"|(?P<a>\d\d?)[/.](?P<b>\d\d?)[/.]\d{4}"
)


def conventional(name: str) -> str:
    """A name in HGNC's letter case: capitals, but for the "orf" of C1orf112."""
    capitals = name.upper()
    return _OPEN_READING_FRAME.sub(r"\1orf", capitals) if "ORF" in capitals else capitals


def stray_numbers(distinct: pa.Array) -> Flags:
    """Bare numbers in a list that is mostly symbols: they may be ids, dates or row numbers."""
    bare = flags(pc.ascii_is_decimal(distinct))
    return bare & (2 * bare.sum() < len(bare))


def are_row_numbers(distinct: pa.Array) -> bool:
    """Whether names count from 0 or 1. Entrez ids leave gaps: 20,000 of them reach past 100,000."""
    given = distinct.filter(pc.not_equal(distinct, ""))
    parts = (given[:50], given)  # The first few settle it for most files.
    if len(given) < 3 or any(pc.match_substring_regex(it, _WHOLE).false_count for it in parts):
        return False
    largest = pc.max(given.cast(pa.float64())).as_py()
    return bool(largest <= len(given) * (1 if len(given) < 20 else 1.25))


def is_phrase(name: str) -> bool:
    """Whether a name is of words, or a path, as no gene's is."""
    if has_id(name := name[:100]) or "///" in name:
        return False
    return bool(
        re.search(r"[a-z]{2}\S* \S|/.*\.[A-Za-z]|^[\W_]*([A-Za-z]{2,}[ _]+)+[A-Za-z]+$", name)
    )


def has_id(name: str) -> bool:
    """Whether a name is an Ensembl gene id, or a symbol with an id beside it."""
    name = _with_bar(name.upper())
    return bool(_ENSEMBL.match(name) or re.fullmatch(r"[^|]+\|(\d+|ENSG[\d.]+)", name))


def _with_bar(name: str) -> str:
    """A symbol with an id as Firehose writes it, ``TP53|7157``; any other name as it is."""
    if not (found := _WITH_ID.fullmatch(name)):
        return name
    return f"{found['symbol'] or found['name']}|{found['id'] or found['ensembl']}"


def mouse_symbols(distinct: pa.Array) -> Flags:
    """Names spelled as mouse genes are (Lck), where a list in capitals has a scattering of them.

    A handful are typing slips, and a large share is the file's style; both are human genes.
    """
    titled = ~flags(pc.ascii_is_upper(distinct)) & ~flags(pc.ascii_is_decimal(distinct))
    titled[titled] = [bool(_MOUSE.fullmatch(name)) for name in distinct.filter(titled).to_pylist()]
    scattered = 20 <= titled.sum() <= 0.02 * len(distinct)
    return titled & (scattered and not pc.ascii_is_lower(distinct).true_count)


class Resolver:
    """Resolves names by approved symbol, then previous symbol, then alias, or else by id.

    Parameters
    ----------
    catalog : GeneCatalog or None
        The HGNC table, from `read_catalog`. Without it, names only take HGNC's letter case.

    Examples
    --------
    >>> from oncowalk.loader.genes import read_catalog
    >>> hgnc = [("hgnc_id", "symbol", "prev_symbol"), ("HGNC:7133", "KMT2D", "MLL2")]
    >>> naming = Resolver(read_catalog(hgnc).value).resolve(["mll2", "XYZ1"])
    >>> naming.symbols.tolist(), naming.outcome.tolist()
    (['KMT2D', 'XYZ1'], ['renamed', 'unknown'])
    """

    def __init__(self, catalog: GeneCatalog | None) -> None:
        self._catalog = catalog
        self._lookups: dict[str, _Lookup] = {}

    @cached_property
    def _approved(self) -> _Lookup:
        genes = [] if self._catalog is None else self._catalog.genes.tolist()
        return dict(zip(map(str.upper, genes), genes, strict=True))

    def _lookup(self, field: str) -> _Lookup:
        if field not in self._lookups and self._catalog is not None:
            lookup = self._lookups[field] = {}
            if (entries := getattr(self._catalog, field)) is None:
                return lookup
            given = entries != ""
            for gene, entry in zip(self._catalog.genes[given], entries[given], strict=True):
                for name in entry.upper().split("|"):
                    if lookup.setdefault(name, gene) != gene:
                        lookup[name] += f", {gene}"
        return self._lookups.get(field, {})

    def resolve(self, typed: Iterable[str], ids: Names | None = None) -> Naming:
        """The approved symbol of each name, and how it was found.

        Parameters
        ----------
        typed : iterable of str
            All the gene names of one file. They are judged together: a bare number is an Entrez
            id only if at least half the names are numbers.
        ids : Names, optional
            The ids that the file gives beside its names, as "MLL4|9757". One settles a name that
            is ambiguous or unknown.

        Returns
        -------
        Naming
            An ambiguous or unknown name stays as its own symbol.
        """
        typed = names(typed)
        capitals = [name.strip().upper() for name in typed.tolist()]
        symbols = names([self._approved.get(name, "") for name in capitals])
        outcome = np.full(len(typed), "approved", dtype=object)
        detail = np.full(len(typed), "", dtype=object)
        others = np.flatnonzero(symbols == "")
        if len(others):
            for i in others:
                if not capitals[i].isalnum():
                    capitals[i] = _with_bar(capitals[i])
            distinct = names(list(dict.fromkeys(capitals)))
            strays = set(distinct[stray_numbers(pa.array(distinct, pa.string()))])
            joined = [name.partition("|")[0] for name in distinct if "|" in name]
            stems = Counter(joined if 2 * len(joined) > len(distinct) else ())
            resolved = [self._resolution(capitals[i], capitals[i] in strays, stems) for i in others]
            symbols[others], outcome[others], detail[others] = zip(*resolved, strict=True)
        unsure = others[np.isin(outcome[others], ("ambiguous", "unknown"))]
        if ids is not None and len(unsure):
            given: dict[str, list[str]] = {capitals[i]: [] for i in unsure}
            for name, _, id in (pair.upper().rpartition("|") for pair in ids):
                given.get(name, []).append(id)
            for i in unsure:
                found = set(filter(None, (self._by_id([id]) for id in given[capitals[i]])))
                if len(found) == 1 and ", " not in (only := found.pop())[0]:
                    symbols[i], outcome[i], detail[i] = only[0], "renamed", f"by its {only[2]}"
        return Naming(typed, symbols, outcome, detail, ids)

    def _resolution(self, name: str, stray: bool, stems: Counter[str]) -> _Resolution:
        own = name
        if "|" in name:
            own = self._own_name(name, stems)
        elif name.startswith("ENSG") and (found := _ENSEMBL.fullmatch(name)):
            own = found[1]
        elif name[:1].isdigit() and _FORMATTED_ID.fullmatch(name):
            own = re.sub(r"\.0$|\D", "", name)
        if self._catalog is None:
            return conventional(own), "unchecked", ""
        if stray:
            return own, "unknown", "a number among symbols"
        symbol, outcome, detail = self._by_id(name.split("|") if "|" in name else ()) or (
            self._by_symbol([own])
            or self._by_id([own])
            or self._by_date(own)
            or ("", "unknown", "")
        )
        if ", " in symbol:
            return conventional(own), "ambiguous", ", ".join(sorted(set(symbol.split(", "))))
        return symbol or conventional(own), outcome, detail

    @staticmethod
    def _own_name(name: str, stems: Counter[str]) -> str:
        """``TP53|7157`` is TP53, unless the file adds the id to tell genes of one symbol apart."""
        symbol, _, id = name.partition("|")
        if symbol in ("", "?") or _ENSEMBL.fullmatch(symbol):
            return id or symbol
        return symbol if stems[symbol] == 1 else name

    def _by_symbol(self, candidates: list[str]) -> _Resolution | None:
        for field, outcome, detail in (
            ("genes", "approved", ""),
            ("previous", "renamed", "previous symbol"),
            ("aliases", "renamed", "alias"),
        ):
            lookup = self._approved if field == "genes" else self._lookup(field)
            if found := {lookup[name] for name in candidates if name in lookup}:
                return ", ".join(found), outcome, detail
        return None

    def _by_id(self, candidates: Sequence[str]) -> _Resolution | None:
        if accessions := [it[1] for it in map(REFSEQ.fullmatch, candidates) if it]:
            lookup = self._lookup("refseq_ids")
            if genes := {lookup[id] for id in accessions if id in lookup}:
                return ", ".join(genes), "identifier", "RefSeq accession"
        for name in candidates:
            if found := _ENSEMBL.fullmatch(name):
                field, id, detail = "ensembl_id", found[1], "Ensembl id"
            elif found := _ENTREZ.fullmatch(name):
                field, id, detail = "entrez_id", found[1], "Entrez id"
            elif found := _UNIPROT.fullmatch(name):
                field, id, detail = "uniprot_ids", found[1], "UniProt id"
            elif name.startswith("HGNC:"):
                field, id, detail = "hgnc_id", name, "HGNC id"
            else:
                continue
            if symbol := self._lookup(field).get(id):
                return symbol, "identifier", detail
        return None

    def _by_date(self, name: str) -> _Resolution | None:
        """The genes whose symbols a spreadsheet turns into this date."""
        found = _DATE.fullmatch(name)
        if not found:
            return None
        if month := found["month"] or found["name"]:
            dates = [(_MONTHS.index(month) + 1, int(found["day"] or found["n"]))]
        elif found["iso_month"]:
            dates = [(int(found["iso_month"]), int(found["iso_day"]))]
        else:
            dates = [(int(found["a"]), int(found["b"])), (int(found["b"]), int(found["a"]))]
        months = [(_MONTHS[month - 1], day) for month, day in dates if 1 <= month <= 12]
        symbols = [f"{s}{day}" for m, day in months for s in (m, *_LONGER_STEMS.get(m, ()))]
        resolution = self._by_symbol(symbols)
        return resolution and (resolution[0], "renamed", "a symbol turned into a date")
