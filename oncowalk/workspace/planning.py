"""Choose which of the loaded sources a ranking will use."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from oncowalk import __version__
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import InputKind, Names, Subtypes
from oncowalk.queries.store.sources import Source
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options
from oncowalk.workspace.holdings import Holdings, fingerprint, folded, listing, pick, share_enough
from oncowalk.workspace.labels import slug

_ABOUT_GENES = (
    InputKind.NETWORK,
    InputKind.ALTERATIONS,
    InputKind.EXPRESSION,
    InputKind.GO,
    InputKind.FEATURES,
    InputKind.SEEDS,
)


@dataclass(frozen=True)
class Selection:
    """What the user asked for; whatever is left out is chosen from what is loaded."""

    networks: Sequence[str] = ()
    seeds: Sequence[str] = ()
    expression: str | None = None
    subgraph: str | None = None
    subtype: str | None = None

    def __post_init__(self) -> None:
        if self.subgraph not in (None, "differential", "whole"):
            raise InputError(f"--subgraph takes differential or whole, not {self.subgraph!r}.")


@dataclass(frozen=True, eq=False)
class Subtype:
    name: str
    patients: Names
    source: Source


@dataclass(frozen=True, eq=False)
class Plan:
    cohort: str
    method: Method[Any]
    options: Options
    selection: Selection
    sources: dict[InputKind, list[Source]]
    needed: frozenset[InputKind]
    subtype: Subtype | None = None
    pairs: Source | None = None
    """The coexpression that cuts the subgraph out of the network; None for the whole network."""
    sheets: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def subtype_name(self) -> str | None:
        return self.subtype.name if self.subtype else None

    @property
    def used(self) -> list[Source]:
        extra = [self.pairs, self.subtype.source if self.subtype else None, *self.sheets]
        chosen = [source for sources in self.sources.values() for source in sources]
        return list(dict.fromkeys(chosen + [source for source in extra if source]))

    @property
    def fingerprint(self) -> str:
        ids = sorted(source.id for source in self.used)
        asked = (self.method.name, self.options.as_dict(), asdict(self.selection))
        return fingerprint(__version__, asked, ids)


class Planner:
    """Plans for one cohort."""

    def __init__(self, holdings: Holdings, cohort: str, selection: Selection) -> None:
        self.holdings = holdings
        self.cohort = holdings.cohort(cohort)
        self.selection = selection
        self._gene_sets: dict[tuple[Source, ...], set[str]] = {}
        self.subtype = None if selection.subtype is None else self._subtype(selection.subtype)
        self._networks = self._picked(InputKind.NETWORK, selection.networks)
        self._seeds = self._picked(InputKind.SEEDS, selection.seeds)
        self._dataset_name = self._picked_dataset()

    def plan(
        self,
        method: Method[Any],
        options: Options,
        needs: frozenset[InputKind] = frozenset(),
        uses: frozenset[InputKind] = frozenset(),
    ) -> Plan:
        """``needs`` and ``uses`` are the caller's own, beside the method's."""
        present = {need for need in InputKind if self._loaded(need)}
        try:
            method.require(options, present)
        except MissingDataError as error:
            raise MissingDataError(f"In {self.cohort}, {error}") from None
        for need in sorted(needs - present):
            raise MissingDataError(
                f"{self.cohort} has no {need}; add that with `oncowalk load {need}`."
            )
        needed = method.needed(options) | needs
        wanted = (needed | method.uses | uses | {InputKind.ALTERATIONS}) & present
        sources = {need: self._chosen(need, method) for need in InputKind if need in wanted}
        notes = self._drop_strangers(sources, needed)
        sources = {need: chosen for need, chosen in sources.items() if chosen}
        differential = (self.selection.subgraph or method.subgraph) == "differential"
        pairs = self._pairs() if differential and InputKind.NETWORK in sources else None
        if self.subtype and pairs and not pairs.derived_from:
            notes.append(
                "The subgraph is the whole cohort's: loaded pairs cannot be recomputed for a "
                "subtype without expression."
            )
        asked = (self.cohort, method, options, self.selection)
        return Plan(*asked, sources, needed, self.subtype, pairs, self._sheets(sources), notes)

    def _drop_strangers(
        self, sources: dict[InputKind, list[Source]], needed: frozenset[InputKind]
    ) -> list[str]:
        """Refuse a needed input that shares almost no genes with the rest; leave out any other."""
        anchor = InputKind.NETWORK if InputKind.NETWORK in needed else InputKind.ALTERATIONS
        titles, strangers = listing(source.title for source in sources[anchor]), []
        for need in _ABOUT_GENES:
            beside = sources.get(InputKind.NETWORK, []) if need == InputKind.SEEDS else []
            known, given = self._genes(sources[anchor] + beside), sources.get(need, [])
            # Seed sets are judged together: a handful of genes may miss the network by chance.
            groups = [given] if need == InputKind.SEEDS else [[source] for source in given]
            for group in groups if given and need != anchor else []:
                if share_enough(genes := self._genes(group), known):
                    continue
                strangers.append(listing(source.title for source in group))
                if need in needed or (need == InputKind.NETWORK and self.selection.networks):
                    both = " against ".join(repr(min(it, default="")) for it in (genes, known))
                    raise MissingDataError(
                        f"In {self.cohort}, {strangers[-1]} shares almost no genes with {titles} "
                        f"({both}).\nIf one holds ids, map them with `oncowalk load genes`; "
                        "otherwise replace or remove the wrong file."
                    )
                sources[need] = [source for source in sources[need] if source not in group]
        note = f"Left out, as sharing almost no genes with {titles}: {listing(strangers)}."
        return [note] if strangers else []

    def _genes(self, sources: list[Source]) -> set[str]:
        if (key := tuple(sources)) not in self._gene_sets:
            self._gene_sets[key] = set().union(*(self.holdings.manifest(s).genes for s in sources))
        return self._gene_sets[key]

    def _sheets(self, sources: dict[InputKind, list[Source]]) -> list[Source]:
        """The loads with sample sheets, if those change the patients of any other."""
        sheets, holdings = self.holdings.sheets(self.cohort), self.holdings
        sampled = sources.get(InputKind.ALTERATIONS, []) + sources.get(InputKind.EXPRESSION, [])
        changed = (
            (holdings.patients(source) != holdings.manifest(source).samples.patient).any()
            for source in sampled
        )
        return sheets if sheets and (self.subtype or any(changed)) else []

    def _loaded(self, need: InputKind) -> list[Source]:
        return self.holdings.of(need, self.cohort)

    def _picked(self, need: InputKind, typed: Sequence[str]) -> list[Source]:
        picked = [self.holdings.named(need, self.cohort, name) for name in typed]
        return [source for source in self._loaded(need) if source in picked]

    def _picked_dataset(self) -> str | None:
        if self.selection.expression is None:
            return None
        sources = self._loaded(InputKind.EXPRESSION) + self._loaded(InputKind.COEXPRESSION)
        known = sorted({source.name for source in sources})
        return pick("data set", self.selection.expression, known, str, f" in {self.cohort}")

    def _datasets(self, need: InputKind) -> list[Source]:
        """The expression or coexpression that ``--expression`` and the subtype leave."""
        sources = [s for s in self._loaded(need) if self._dataset_name in (None, s.name)]
        if self.subtype is None:
            return sources
        patients = set(self.subtype.patients)
        serving = {
            dataset.id
            for dataset in self._loaded(InputKind.EXPRESSION)
            if not patients.isdisjoint(self.holdings.patients(dataset))
        }
        if need == InputKind.EXPRESSION:
            return [source for source in sources if source.id in serving]
        return [s for s in sources if not s.derived_from or serving.intersection(s.derived_from)]

    def _chosen(self, need: InputKind, method: Method[Any]) -> list[Source]:
        loaded = self._loaded(need)
        match need:
            case InputKind.NETWORK:
                remedy = "choose with --network, or repeat it for their union"
                return self._networks or self._only(self._narrowed(loaded, self._fits), remedy)
            case InputKind.GO:
                remedy = "keep one, with `oncowalk remove go NAME`"
                return self._only(self._narrowed(loaded, self._fits), remedy)
            case InputKind.FEATURES:
                return self._narrowed(loaded, self._fits)
            case InputKind.SEEDS:
                return self._seeds or loaded
            case InputKind.EXPRESSION:
                if not (datasets := self._datasets(need)):
                    raise MissingDataError(
                        f"No expression data of {self.cohort} matches --expression or --subtype; "
                        "`oncowalk status` lists what is loaded."
                    )
                if method.datasets == "all":
                    return datasets
                matched = self._narrowed(datasets, self._has_altered_patients)
                return self._only(matched, "choose with --expression")
            case InputKind.COEXPRESSION:
                # As evidence, a proper test on the most samples is the best there is.
                return sorted(self._datasets(need), key=self._smaller_group, reverse=True)[:1]
        return loaded

    def _pairs(self) -> Source:
        sources = self._datasets(InputKind.COEXPRESSION)
        computed_first = self.subtype is not None
        sources = self._narrowed(sources, lambda s: bool(s.derived_from) == computed_first)
        if sources:
            return self._only(sources, "choose with --expression")[0]
        if datasets := self._datasets(InputKind.EXPRESSION):
            dataset = max(datasets, key=lambda source: source.normals or 0)
            normals = dataset.normals or "no"
            cause = f"{dataset.title} has {dataset.tumors} tumours and {normals} normals"
            if dataset.tumors and dataset.normals:
                cause += ", or shares no gene with the network"
            remedy = "Load it with --normal FILE or --samples SHEET"
        else:
            cause, remedy = (
                "none is loaded",
                "Use `oncowalk load expression` or `load coexpression`",
            )
        raise MissingDataError(
            f"The differential subgraph of {self.cohort} needs expression in tumours and normals, "
            f"but {cause}.\n{remedy}, or rank with --subgraph whole."
        )

    @staticmethod
    def _narrowed(sources: list[Source], test: Callable[[Source], bool]) -> list[Source]:
        return (len(sources) > 1 and [source for source in sources if test(source)]) or sources

    def _only(self, sources: list[Source], remedy: str) -> list[Source]:
        if len(sources) > 1:
            raise MissingDataError(
                f"Several {sources[0].kind} loads could serve {self.cohort} "
                f"({listing(source.name for source in sources)}); {remedy}."
            )
        return sources

    def _fits(self, source: Source) -> bool:
        own = self._loaded(InputKind.ALTERATIONS) + self._loaded(InputKind.SEEDS)
        return share_enough(self._genes([source]), self._genes(own))

    def _has_altered_patients(self, dataset: Source) -> bool:
        patients = [
            self.holdings.patients(source)
            for source in (dataset, *self._loaded(InputKind.ALTERATIONS))
        ]
        return any(share_enough(patients[0], theirs) for theirs in patients[1:])

    def _smaller_group(self, pairs: Source) -> int:
        datasets = [s for s in self._loaded(InputKind.EXPRESSION) if s.id in pairs.derived_from]
        return min((min(s.tumors or 0, s.normals or 0) for s in datasets), default=0)

    def _subtype(self, typed: str) -> Subtype:
        known = []
        for source in self._loaded(InputKind.SUBTYPES):
            table: Subtypes = self.holdings.value(source)
            for name in sorted(set(table.subtype)):
                known.append(Subtype(name, table.patient[table.subtype == name], source))
        if not known:
            raise MissingDataError(
                f"{self.cohort} has no subtypes; add them with `oncowalk load subtypes`."
            )
        found = [subtype for subtype in known if folded(subtype.name) == folded(typed)]
        found = found or [
            s for s in known if any(map(str.isalnum, s.name)) and slug(s.name) == slug(typed)
        ]
        if len(found) > 1:
            loads = listing(subtype.source.name for subtype in found)
            raise InputError(f"Subtype {typed!r} is ambiguous in {loads}; rename or remove one.")
        if not found:
            raise MissingDataError(
                f"{self.cohort} has no subtype {typed!r}; "
                f"choose from {listing(subtype.name for subtype in known)}."
            )
        return found[0]
