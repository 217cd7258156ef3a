"""Turn a plan into a method's inputs, reading each thing from the database once."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from oncowalk.errors import MissingDataError
from oncowalk.model import (
    Alterations,
    Clinical,
    Coexpression,
    Expression,
    GeneFeatures,
    InputKind,
    Inputs,
    Names,
    Network,
    names,
    positions,
)
from oncowalk.model.samples import patients_by_sample
from oncowalk.queries.store.sources import Source
from oncowalk.ranking.quality import Quality
from oncowalk.system import thread_pool
from oncowalk.workspace.contents import Contents, Part
from oncowalk.workspace.naming import listing
from oncowalk.workspace.planning.cache import StoredMemo
from oncowalk.workspace.planning.clinical import clinical_table, with_patients_of
from oncowalk.workspace.planning.features import disagreement
from oncowalk.workspace.planning.planner import Plan
from oncowalk.workspace.planning.subtypes import Subtype

T = TypeVar("T")


class Extractor:
    """Keeps what all cohorts share for its whole life, and a cohort's own until the next one."""

    def __init__(self, contents: Contents) -> None:
        self.database = contents.database
        self.contents = contents
        self._kept: dict[tuple[str | None, Hashable], Any] = {}

    def extract(self, plan: Plan) -> Inputs:
        self._kept = {key: it for key, it in self._kept.items() if key[0] in (None, plan.cohort)}
        self.database.progress(f"Extracting {plan.cohort}", 0, 0)

        def values(kind: str) -> list[Any]:
            return [self.value(source, plan.subtype) for source in plan.sources.get(kind, [])]

        networks = plan.sources.get(InputKind.NETWORK)
        datasets = [source.name for source in plan.sources.get(InputKind.EXPRESSION, [])]
        with thread_pool(2) as pool:  # The server walks the graph while the rest is unpacked.
            walk = networks and pool.submit(self.network, networks, plan.pairs, plan.subtype)
            pairs = pool.submit(self._coexpression, plan)
            files = plan.sources.get(InputKind.ALTERATIONS, [])
            alterations = self.calls(files, plan.subtype)
            expression = self._with_related(values(InputKind.EXPRESSION), files)
            inputs = Inputs(
                seeds=self._seeds(plan),
                alterations=alterations,
                expression=dict(zip(datasets, expression, strict=True)),
                ontology=next(iter(values(InputKind.GO)), None),
                features=self._features(plan),
                atlas=next(iter(values(InputKind.ATLAS)), None),
                catalog=self.contents.catalog if InputKind.CATALOG in plan.sources else None,
                clinical=self._clinical(plan, alterations),
                other={k: tuple(values(k)) for k in plan.sources if k not in tuple(InputKind)},
                progress=self.database.progress,
            )
            network, coexpression = walk.result() if walk else None, pairs.result()
        if plan.subtype and InputKind.ALTERATIONS in plan.needed and not alterations:
            raise MissingDataError(
                f"No patient of subtype {plan.subtype.name} is in the mutations of {plan.cohort}; "
                "check that the files name patients alike."
            )
        memo = StoredMemo(self.database, plan, network)
        return replace(inputs, network=network, coexpression=coexpression, memo=memo)

    def value(self, source: Source, subtype: Subtype | None = None) -> Any:
        """A source's value; of a subtype, only its tumours, and all the normals."""
        value = self._once(source.cohort, source, lambda: self.contents.value(source))
        if subtype is None or not isinstance(value, Expression):
            return value
        member = positions(value.samples.id, subtype.samples) >= 0
        return value.of_samples(member | value.samples.normal)

    def quality(self, files: Sequence[Source]) -> Quality:
        return self._once(
            files[0].cohort, ("quality", *files), partial(self.contents.quality, files)
        )

    def calls(self, files: Sequence[Source], subtype: Subtype | None) -> tuple[Alterations, ...]:
        """The mutations after quality control, which sees the whole cohort; then a subtype's."""
        checked = self.quality(files).files if files else ()
        if subtype is None:
            return checked
        cut = (it.of_samples(positions(it.samples.id, subtype.samples) >= 0) for it in checked)
        return tuple(it for it in cut if len(it.samples))

    def _with_related(
        self, datasets: list[Expression], files: Sequence[Source]
    ) -> list[Expression]:
        """Tumours that quality control gave one patient have that patient in expression too."""
        if not (datasets and files):
            return datasets
        known = patients_by_sample(file.samples for file in self.quality(files).files)
        return [replace(it, samples=it.samples.with_patients(known)) for it in datasets]

    def warnings(self, plan: Plan) -> tuple[str, ...]:
        """The serious findings on the plan's mutations. They may name samples."""
        files = plan.sources.get(InputKind.ALTERATIONS)
        return self.quality(files).warnings if files else ()

    def network(
        self, networks: Sequence[Source], pairs: Source | None, subtype: Subtype | None
    ) -> Network:
        """The union of the networks; given ``pairs``, its differential subgraph."""
        extract = partial(self.contents.network, networks, pairs)
        if pairs is None:
            return self._once(None, tuple(networks), extract)
        if subtype and pairs.derived_from:
            whole = self.network(networks, None, None)
            subgraph = whole.differential(self._recomputed(networks, pairs, subtype))
        else:
            subgraph = self._once(pairs.cohort, (pairs, *networks), extract)
        if not len(subgraph):
            titles = listing(network.title for network in networks)
            raise MissingDataError(
                f"The subgraph of {pairs.cohort} is empty: no pair of {titles} is differential "
                f"in {pairs.title}.\n"
                "Check that both name genes alike, or use --subgraph whole."
            )
        return subgraph

    def _seeds(self, plan: Plan) -> Names:
        if (sets := plan.sources.get(InputKind.SEEDS)) is None:
            return names([])
        return self._once(
            plan.cohort, ("seeds", *sets), partial(self.contents.seeds, plan.cohort, sets)
        )

    def _clinical(self, plan: Plan, files: Sequence[Alterations]) -> Clinical | None:
        """With the patients that quality control found, and only a subtype's tumours."""
        if (tables := plan.sources.get(InputKind.CLINICAL)) is None:
            return None
        sources = tables + plan.sources.get(InputKind.SUBTYPES, [])
        table = clinical_table(self.contents, plan.cohort, sources)
        if plan.subtype:
            table = table.take(positions(table.rows.id, plan.subtype.samples) >= 0)
        return with_patients_of(files, table)

    def _features(self, plan: Plan) -> GeneFeatures | None:
        tables = {it.name: self.value(it) for it in plan.sources.get(InputKind.FEATURES, [])}
        if not plan.selection.gene_features and (difference := disagreement(tables)):
            raise MissingDataError(
                f"The gene features {difference}.\nName those to use with --gene-features, the "
                "one to believe first; or remove one with `oncowalk remove gene-features NAME`."
            )
        return GeneFeatures.joined(list(tables.values())) if tables else None

    def _coexpression(self, plan: Plan) -> Coexpression | None:
        networks = plan.sources.get(InputKind.NETWORK)
        for pairs in plan.sources.get(InputKind.COEXPRESSION, []):
            if not ((plan.subtype and pairs.derived_from) or self._overreaches(pairs, networks)):
                return self._once(pairs.cohort, pairs, partial(self.contents.coexpression, pairs))
            with suppress(MissingDataError):  # too few of the subtype's tumours
                return self._recomputed(networks, pairs, plan.subtype) if networks else None
        return None

    def _overreaches(self, pairs: Source, networks: Sequence[Source] | None) -> bool:
        """Whether computed pairs cover other networks too, which would sway their q-values."""
        others = [
            it for it in self.contents.of(InputKind.NETWORK) if networks and it not in networks
        ]
        edited = self.contents.revisions([pairs], [Part.of(pairs.kind, pairs.cohort)])
        return not edited and any(network.id in pairs.derived_from for network in others)

    def _dataset(self, pairs: Source, subtype: Subtype | None) -> Expression:
        datasets = self.contents.of(InputKind.EXPRESSION, pairs.cohort)
        return self.value(next(s for s in datasets if s.id in pairs.derived_from), subtype)

    def _recomputed(
        self, networks: Sequence[Source], pairs: Source, subtype: Subtype | None
    ) -> Coexpression:
        from oncowalk.ranking.numerics.coexpression import differential_coexpression

        def compute() -> Coexpression:
            whole = self.network(networks, None, None)
            return differential_coexpression(whole, self._dataset(pairs, subtype))

        return self._once(pairs.cohort, (pairs, subtype, *networks), compute)

    def _once(self, cohort: str | None, key: Hashable, make: Callable[[], T]) -> T:
        if (cohort, key) not in self._kept:
            self._kept[cohort, key] = make()
        return self._kept[cohort, key]
