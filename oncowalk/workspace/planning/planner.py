"""Choose which of the loaded sources a ranking or an analysis will use."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from oncowalk import __version__
from oncowalk.errors import InputError, MissingDataError
from oncowalk.model import InputKind
from oncowalk.model.samples import barcode_type
from oncowalk.queries.store.sources import Source
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import BaseOptions
from oncowalk.workspace.atlas.kinds import POOLED
from oncowalk.workspace.contents import Contents, Part, share_enough
from oncowalk.workspace.inputs import INPUTS
from oncowalk.workspace.naming import fingerprint, listing, pick
from oncowalk.workspace.planning.computations import Computation
from oncowalk.workspace.planning.subtypes import Subtype, SubtypeFinder
from oncowalk.workspace.requests import Selection


def _is_about_genes(kind: str) -> bool:
    """Coexpression is judged by the subgraph that it leaves."""
    return hasattr(INPUTS[kind].value, "renamed") and kind != InputKind.COEXPRESSION


def in_order(kinds: Collection[str]) -> list[str]:
    """Kinds of input in the order in which they are listed to users."""
    return [kind for kind in dict.fromkeys([*InputKind, *INPUTS]) if kind in kinds]


@dataclass(frozen=True, eq=False)
class Plan:
    """Two plans are equal if they would give the same result."""

    cohort: str
    computation: Computation
    options: BaseOptions
    selection: Selection
    sources: dict[str, list[Source]]
    """By kind. A kind is there with no source if analysts' edges are all that it has."""
    needed: frozenset[str]
    subtype: Subtype | None = None
    pairs: Source | None = None
    """The coexpression that cuts the subgraph out of the network; None for the whole network."""
    sheets: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    revisions: list[str] = field(default_factory=list)
    """Hashes of the analysts' edits to what it uses."""

    @property
    def subtype_name(self) -> str | None:
        return self.subtype.name if self.subtype else None

    @property
    def used(self) -> list[Source]:
        extra = [self.pairs, *(self.subtype.sources if self.subtype else []), *self.sheets]
        chosen = [source for sources in self.sources.values() for source in sources]
        return list(dict.fromkeys(chosen + [source for source in extra if source]))

    @property
    def selection_json(self) -> str:
        return json.dumps(self.selection.model_dump(by_alias=True))

    @property
    def fingerprint(self) -> str:
        asked = (self.cohort, self.computation.name, self.options.as_dict(), self.selection_json)
        ids = sorted(source.id for source in self.used)
        return fingerprint(__version__, asked, ids, self.revisions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plan) and other.fingerprint == self.fingerprint


class Planner:
    """Plans for one cohort."""

    def __init__(self, contents: Contents, cohort: str, selection: Selection) -> None:
        self.contents = contents
        self.cohort = contents.cohort(cohort)
        self.selection = selection
        if unknown := set(selection.without) - INPUTS.keys():
            raise InputError(f"--without takes {listing(INPUTS)}, not {min(unknown)!r}.")
        self._gene_sets: dict[tuple[Source, ...], set[str]] = {}
        self.subtype = None
        if selection.subtype is not None:
            finder = SubtypeFinder(contents, self.cohort, selection.without)
            self.subtype = finder.named(selection.subtype)
            self.selection = selection.model_copy(update={"subtype": self.subtype.name})
        self._named = {
            kind: list(dict.fromkeys(contents.named(kind, self.cohort, name) for name in typed))
            for kind, typed in selection.by_kind.items()
        }
        self._dataset_name = self._picked_dataset()

    @classmethod
    def split(
        cls, contents: Contents, cohort: str, selection: Selection, column: str | None
    ) -> list["Planner"]:
        """One for each value of a column; with no column, just one."""
        if column is None:
            return [cls(contents, cohort, selection)]
        groups = SubtypeFinder(contents, cohort, selection.without).of_column(column)
        chosen = (selection.model_copy(update={"subtype": group.name}) for group in groups)
        return [cls(contents, cohort, it) for it in chosen]

    def plan(
        self,
        computation: Computation,
        options: BaseOptions,
        needs: frozenset[str] = frozenset(),
        uses: frozenset[str] = frozenset(),
    ) -> Plan:
        """``needs`` and ``uses`` are the caller's own, beside the computation's."""
        present = {kind for kind in INPUTS if self._loaded(kind)}
        seeded_by_hand = Part.of(InputKind.SEEDS, self.cohort) in self.contents.additions
        seeded_by_hand &= InputKind.SEEDS not in self.selection.without
        present |= {InputKind.SEEDS} if seeded_by_hand else set()
        if InputKind.CLINICAL in {*computation.needed(options), *computation.uses, *needs, *uses}:
            uses |= {InputKind.SUBTYPES}
            present |= {InputKind.CLINICAL} if self._has_columns() else set()
        if isinstance(computation, Method):
            try:
                computation.require(options, [kind for kind in InputKind if kind in present])
            except MissingDataError as error:
                raise MissingDataError(f"In {self.cohort}, {error}") from None
        needed = frozenset[str]().union(computation.needed(options), needs)
        for kind in sorted(needed - present):
            raise MissingDataError(
                f"{self.cohort} has no {kind}; add that with `oncowalk load {kind}`."
            )
        wanted = needed.union(computation.uses, uses, [InputKind.ALTERATIONS]) & present
        sources = {kind: self._chosen(kind, computation) for kind in in_order(wanted)}
        notes = self._drop_strangers(sources, needed)
        sources = {
            kind: chosen
            for kind, chosen in sources.items()
            if chosen or kind == InputKind.CLINICAL or (kind == InputKind.SEEDS and seeded_by_hand)
        }
        differential = (self.selection.subgraph or computation.subgraph) == "differential"
        pairs = self._pairs() if differential and InputKind.NETWORK in sources else None
        if self.subtype and pairs and not pairs.derived_from:
            notes.append(
                "The subgraph is the whole cohort's: loaded pairs cannot be recomputed for a "
                "subtype without expression."
            )
        if not isinstance(computation, Method):
            notes += self._add_results(sources, computation.reads)
        asked = (self.cohort, computation, options, self.selection)
        plan = Plan(*asked, sources, needed, self.subtype, pairs, self._sheets(sources))
        kinds = in_order({*sources, *(source.kind for source in plan.used)})
        parts = [Part.of(kind, self.cohort) for kind in kinds]
        return replace(
            plan,
            notes=notes + self.contents.edit_notes(plan.used, parts),
            revisions=self.contents.revisions(plan.used, parts),
        )

    def _add_results(self, sources: dict[str, list[Source]], analyses: frozenset[str]) -> list[str]:
        """Take these analyses' results for the same tumours, unless they are stale."""
        notes = []
        for result in (
            it for kind in sorted(analyses) for it in self.contents.of(kind, self.cohort)
        ):
            if result.subtype != self.selection.subtype:
                continue
            if result.stale:
                notes.append(f"Left out {result.full_title}, which is stale; analyse that first.")
            else:
                sources.setdefault(result.kind, []).append(result)
        return notes

    def _has_columns(self) -> bool:
        """Subtypes and barcodes give clinical columns without any clinical table."""
        if InputKind.CLINICAL in self.selection.without:
            return False
        ids = self.contents.samples(self.cohort).id
        return bool(self._loaded(InputKind.SUBTYPES)) or any(map(barcode_type, ids))

    def _drop_strangers(
        self, sources: dict[str, list[Source]], needed: frozenset[str]
    ) -> list[str]:
        """Refuse a needed input that shares almost no genes with the rest; leave out any other."""
        anchor = InputKind.NETWORK if InputKind.NETWORK in needed else InputKind.ALTERATIONS
        if anchor not in sources:
            return []
        titles, strangers = listing(source.title for source in sources[anchor]), []
        for kind in [kind for kind in sources if _is_about_genes(kind)]:
            beside = sources.get(InputKind.NETWORK, []) if kind == InputKind.SEEDS else []
            known, given = self._genes(sources[anchor] + beside), sources.get(kind, [])
            # Seed sets are judged together: a handful of genes may miss the network by chance.
            groups = [given] if kind == InputKind.SEEDS else [[source] for source in given]
            for group in groups if given and kind != anchor else []:
                if share_enough(genes := self._genes(group), known):
                    continue
                strangers.append(listing(source.title for source in group))
                if kind in needed or (kind == InputKind.NETWORK and self.selection.network):
                    both = " against ".join(repr(min(it, default="")) for it in (genes, known))
                    raise MissingDataError(
                        f"In {self.cohort}, {strangers[-1]} shares almost no genes with {titles} "
                        f"({both}).\nIf one holds ids, map them with `oncowalk load genes`; "
                        "otherwise replace or remove the wrong file."
                    )
                sources[kind] = [source for source in sources[kind] if source not in group]
        note = f"Left out, as sharing almost no genes with {titles}: {listing(strangers)}."
        return [note] if strangers else []

    def _genes(self, sources: list[Source]) -> set[str]:
        if (key := tuple(sources)) not in self._gene_sets:
            self._gene_sets[key] = set().union(*(self.contents.manifest(s).genes for s in sources))
        return self._gene_sets[key]

    def _sheets(self, sources: dict[str, list[Source]]) -> list[Source]:
        """The loads with sample sheets, if those change the patients of any other."""
        sheets, contents = self.contents.sheets(self.cohort), self.contents
        sampled = sources.get(InputKind.ALTERATIONS, []) + sources.get(InputKind.EXPRESSION, [])
        changed = (
            (contents.patients(source) != contents.manifest(source).samples.patient).any()
            for source in sampled
        )
        return sheets if sheets and (self.subtype or any(changed)) else []

    def _loaded(self, kind: str) -> list[Source]:
        return [] if kind in self.selection.without else self.contents.of(kind, self.cohort)

    def _picked_dataset(self) -> str | None:
        if self.selection.expression is None:
            return None
        sources = self._loaded(InputKind.EXPRESSION) + self._loaded(InputKind.COEXPRESSION)
        known = sorted({source.name for source in sources})
        return pick("data set", self.selection.expression, known, str, f" in {self.cohort}")

    def _datasets(self, kind: str) -> list[Source]:
        """The expression or coexpression that ``--expression`` and the subtype leave."""
        sources = [s for s in self._loaded(kind) if self._dataset_name in (None, s.name)]
        if self.subtype is None:
            return sources
        tumors = set(self.subtype.samples)
        serving = {
            dataset.id
            for dataset in self._loaded(InputKind.EXPRESSION)
            if not tumors.isdisjoint(self.contents.manifest(dataset).samples.id)
        }
        if kind == InputKind.EXPRESSION:
            return [source for source in sources if source.id in serving]
        return [s for s in sources if not s.derived_from or serving.intersection(s.derived_from)]

    def _chosen(self, kind: str, computation: Computation) -> list[Source]:
        loaded = self._loaded(kind)
        if named := self._named.get(kind):
            # Only among tables of features does the order in which they were named matter.
            return named if kind == InputKind.FEATURES else [s for s in loaded if s in named]
        match kind:
            case InputKind.NETWORK:
                remedy = "choose with --network, or repeat it for their union"
                return self._only(self._narrowed(loaded, self._fits), remedy)
            case InputKind.GO:
                return self._only(self._narrowed(loaded, self._fits), "choose with --go")
            case InputKind.FEATURES:
                return self._narrowed(loaded, self._fits)
            case InputKind.ATLAS:
                return list(filter(self._fits, self.contents.of(POOLED.name)))
            case InputKind.EXPRESSION:
                if not (datasets := self._datasets(kind)):
                    raise MissingDataError(
                        f"No expression data of {self.cohort} matches --expression or --subtype; "
                        "`oncowalk status` lists what is loaded."
                    )
                if computation.datasets == "all":
                    return datasets
                matched = self._narrowed(datasets, self._has_altered_patients)
                return self._only(matched, "choose with --expression")
            case InputKind.COEXPRESSION:
                # As evidence, a proper test on the most samples is the best there is.
                return sorted(self._datasets(kind), key=self._smaller_group, reverse=True)[:1]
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
            f"but {cause}.\n{remedy}, or use --subgraph whole."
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
            self.contents.patients(source)
            for source in (dataset, *self._loaded(InputKind.ALTERATIONS))
        ]
        return any(share_enough(patients[0], theirs) for theirs in patients[1:])

    def _smaller_group(self, pairs: Source) -> int:
        datasets = [s for s in self._loaded(InputKind.EXPRESSION) if s.id in pairs.derived_from]
        return min((min(s.tumors or 0, s.normals or 0) for s in datasets), default=0)
