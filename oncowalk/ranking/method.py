"""What a method declares about itself, and the one runner that serves them all."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, TypeVar

from oncowalk.errors import MissingDataError
from oncowalk.model import InputKind, Inputs, Names, Ranking, positions
from oncowalk.ranking.options import Options

O = TypeVar("O", bound=Options)  # noqa: E741
Subgraph = Literal["differential", "whole"]


@dataclass(frozen=True)
class Method(Generic[O]):
    """A ranking method: its scoring function, its options and the inputs that it reads."""

    name: str
    summary: str
    citation: str
    options: type[O]
    score: Callable[[Inputs, O, Sequence[Names]], Iterable[Ranking]]
    """One ranking for each set of seeds, doing once whatever the seeds do not affect."""
    needs: frozenset[InputKind]
    uses: frozenset[InputKind] = frozenset()
    """Inputs that it takes when they are there."""
    without: Mapping[InputKind, tuple[str, object]] = field(default_factory=dict)
    """For a need that can be waived, the option and the value that waive it."""
    subgraph: Subgraph = "whole"
    datasets: Literal["one", "all"] = "one"
    """How many of a cohort's expression data sets it takes."""
    reads_flags: bool = False
    """Whether it is given the discounted calls too, with their flags."""

    def needed(self, options: O) -> frozenset[InputKind]:
        """What must be loaded for a run with these options."""
        chosen = options.as_dict()
        waived = {need for need, (name, value) in self.without.items() if chosen[name] == value}
        return (self.needs - waived) | ({InputKind.ALTERATIONS} if options.altered_only else set())

    def require(self, options: O, present: Iterable[InputKind]) -> None:
        """Raise ``MissingDataError``, naming the loads to make, unless all it needs is present."""
        missing = [need for need in InputKind if need in self.needed(options) - set(present)]
        if not missing:
            return
        loads = " and ".join(f"`oncowalk load {need}`" for need in missing)
        remedy = f"add that with {loads}"
        if all(need in self.without for need in missing):
            waivers = {self.without[need] for need in missing}
            settings = " ".join(sorted(f"--set {name}={value}".lower() for name, value in waivers))
            remedy += f", or do without: {settings}"
        raise MissingDataError(f"{self.name} needs {' and '.join(missing)}: {remedy}.")

    def rank_each(
        self, inputs: Inputs, options: O, seed_sets: Sequence[Names]
    ) -> Iterator[Ranking]:
        """One ranking for each set of seeds, which take the place of ``inputs.seeds``."""
        seeded = {InputKind.SEEDS} if all(len(seeds) for seeds in seed_sets) else set()
        self.require(options, (inputs.present - {InputKind.SEEDS}) | seeded)
        facts: dict[str, str | bool] = {}
        warnings: tuple[str, ...] = ()
        if InputKind.ALTERATIONS in self.needed(options) | self.uses:
            from oncowalk.ranking.quality import SITE_CONSTANTS, THRESHOLDS, checked  # loads scipy

            inputs, warnings = checked(
                inputs, count_all=options.count_all, keep_discounted=self.reads_flags
            )
            if options.count_all:
                facts["count_all"] = True
            if any(file.assay in ("variants", "mixed") for file in inputs.alterations):
                facts["quality_thresholds"] = THRESHOLDS.model_dump_json()
                facts["site_constants"] = SITE_CONSTANTS.model_dump_json()
        for scored in self.score(inputs, options, seed_sets):
            ranking = replace(
                scored, facts={**scored.facts, **facts}, notes=(*warnings, *scored.notes)
            )
            if options.altered_only:
                ranking = ranking.of_genes(
                    positions(ranking.genes, inputs.calls.altered_genes) >= 0
                )
            yield ranking

    def rank(self, inputs: Inputs, options: O) -> Ranking:
        """The ranking from ``inputs.seeds``."""
        return next(self.rank_each(inputs, options, [inputs.seeds]))
