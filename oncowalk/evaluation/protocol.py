"""An evaluation protocol's declaration, its inputs (trials) and its result."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

import numpy as np
import pandas as pd
from pydantic.fields import FieldInfo

from oncowalk.errors import InputError, MissingDataError
from oncowalk.evaluation.chart import Chart
from oncowalk.evaluation.figure import vega_spec
from oncowalk.figures import save_figure
from oncowalk.model import InputKind, Inputs, Names, Progress, Ranking, names, no_progress
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options, option, option_name


class ProtocolOptions(Options):
    """The options that every protocol takes; those that every method takes stay the methods'."""

    random_seed: int = option(0, "the seed of every random draw", low=0)

    @classmethod
    def declared(cls) -> dict[str, FieldInfo]:
        of_methods = Options.declared()
        return {name: each for name, each in super().declared().items() if name not in of_methods}

    def random(self) -> np.random.Generator:
        """A fresh generator, so that a trial's draws do not depend on the trials beside it."""
        return np.random.default_rng(self.random_seed)


P = TypeVar("P", bound=ProtocolOptions)


@dataclass(frozen=True)
class Trial:
    """One method on one cohort.

    Parameters
    ----------
    cohort
        The name that the tables and the figure show.
    method, options
        The ranking method and its options.
    inputs
        What the method ranks from.
    benchmark
        The genes to look for. The method never sees them.
    """

    cohort: str
    method: Method[Any]
    options: Options
    inputs: Inputs
    benchmark: Names | None = None

    @property
    def key(self) -> dict[str, str]:
        """The first columns of every table."""
        return {"cohort": self.cohort, "method": self.method.name}

    @property
    def seeds(self) -> Names:
        """Distinct and sorted, so that draws from them do not depend on a file's order."""
        return names(sorted(set(self.inputs.seeds)))

    def with_options(self, settings: Mapping[str, object]) -> "Trial":
        return replace(self, options=self.options.parse({**self.options.as_dict(), **settings}))

    def rankings(self, seed_sets: Sequence[Names], progress: Progress) -> Iterator[Ranking]:
        """One ranking for each set of seeds."""
        task = f"Ranking {self.cohort} with {self.method.name}"
        progress(task, 0, len(seed_sets))
        for done, ranking in enumerate(self.method.rank_each(self.inputs, self.options, seed_sets)):
            progress(task, done + 1, len(seed_sets))
            yield ranking


@dataclass(frozen=True)
class Evaluation:
    """The result of an evaluation protocol.

    A column ending ``_new`` repeats its ``_all`` twin with the seeds removed from the ranking and
    from the genes looked for.

    Examples
    --------
    >>> from oncowalk.evaluation import Trial, protocol_named
    >>> from oncowalk.model import Inputs, Network, names
    >>> from oncowalk.ranking import method_named
    >>> network = Network.from_pairs([("MET", "GRB2"), ("GRB2", "SOS1"), ("SOS1", "KRAS")])
    >>> inputs = Inputs(network=network, seeds=names(["MET"]))
    >>> rwr, recovery = method_named("rwr"), protocol_named("recovery")
    >>> trial = Trial("KIRP", rwr, rwr.options(), inputs, benchmark=names(["MET", "SOS1"]))
    >>> evaluation = recovery.run([trial], recovery.options(top=3))
    >>> evaluation.summary[["method", "hits_all", "hits_new", "ap_new"]]
      method  hits_all  hits_new  ap_new
    0    rwr       2.0       1.0     0.5
    >>> import os, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     evaluation.save_figure(f"{folder}/recovery.pdf")
    ...     os.listdir(folder)
    ['recovery.pdf']
    """

    table: pd.DataFrame
    """Every measurement, for a file."""
    summary: pd.DataFrame
    """A few rows, for a terminal."""
    chart: Chart
    """What the figure shows; ``chart.data`` has its points."""
    notes: tuple[str, ...] = ()
    """Sentences that explain the columns, or warn that the numbers mean little."""

    def save_figure(self, *paths: str | os.PathLike[str]) -> None:
        """Draw the figure, at the width of a journal page, and write it to each path.

        Parameters
        ----------
        *paths
            Files ending in ``.pdf``, ``.png`` (300 dots per inch) or ``.svg``.

        Raises
        ------
        InputError
            If a path has another extension or cannot be written.
        """
        save_figure(vega_spec(self.chart), *paths)


Objection = Callable[[Method[Any], Options], str | None]


@dataclass(frozen=True)
class Protocol(Generic[P]):
    """A protocol's registry entry: help, validation and extraction follow from it."""

    name: str
    summary: str
    options: type[P]
    measure: Callable[[Sequence[Trial], P, Progress], Evaluation]
    methods: tuple[str, ...]
    """The methods to try when the user names none."""
    benchmark: Literal["required", "optional", "unused"]
    needs: frozenset[InputKind] = frozenset()
    """What each trial's inputs must hold, whatever its method needs."""
    uses: frozenset[InputKind] = frozenset({InputKind.SEEDS})
    """What they should hold when it is loaded."""
    objection: Objection = lambda method, options: None
    """Why the protocol makes no sense for a method with these options, if it does not."""

    def split(self, settings: Mapping[str, object]) -> tuple[P, dict[str, object]]:
        """The protocol's options, and the settings that are left for the methods."""
        own = {name for name in settings if option_name(name) in self.options.declared()}
        rest = {name: value for name, value in settings.items() if name not in own}
        return self.options.parse({name: settings[name] for name in own}), rest

    def check(self, method: Method[Any], options: Options, *, benchmark: bool) -> None:
        """Raise ``InputError`` for a request that no data could satisfy."""
        if reason := self.objection(method, options):
            raise InputError(
                f"The {self.name} protocol makes no sense for {method.name}, which {reason}. "
                f"Try --method {self.methods[0]}."
            )
        if self.benchmark == "required" and not benchmark:
            raise InputError(f"The {self.name} protocol needs genes to look for: add --benchmark.")
        if self.benchmark == "unused" and benchmark:
            raise InputError(f"The {self.name} protocol scores the seeds: leave out --benchmark.")

    def run(
        self, trials: Sequence[Trial], options: P, progress: Progress = no_progress
    ) -> Evaluation:
        """Check every trial, then measure them all.

        Parameters
        ----------
        trials
            The cohorts and methods; a repeated trial counts once.
        options
            An instance of this protocol's ``options``.
        progress
            Called with a task's description, the rankings done and the rankings in all.

        Raises
        ------
        InputError
            If the protocol makes no sense for a trial's method or benchmark.
        MissingDataError
            If a trial's inputs lack something that the protocol or the method needs.
        """
        distinct = list({(trial.cohort, trial.method.name): trial for trial in trials}.values())
        if len(distinct) < len({(each.cohort, each.method.name, each.options) for each in trials}):
            raise InputError("A method is given twice with different options; evaluate each apart.")
        if not distinct:
            raise InputError(f"The {self.name} protocol needs a cohort and a method.")
        for trial in distinct:
            self._require(trial)
        evaluation = self.measure(distinct, options, progress)
        notes = (*evaluation.notes, *(note for each in distinct for note in _warnings(each)))
        return replace(evaluation, notes=tuple(dict.fromkeys(notes)))

    def _require(self, trial: Trial) -> None:
        self.check(trial.method, trial.options, benchmark=trial.benchmark is not None)
        if trial.benchmark is not None and not len(trial.benchmark):
            raise InputError(f"The benchmark has no genes for {trial.cohort}; check the file.")
        for need in sorted(self.needs - trial.inputs.present):
            raise MissingDataError(
                f"The {self.name} protocol needs {need} for {trial.cohort}: "
                f"add that with `oncowalk load {need}`."
            )
        trial.method.require(trial.options, trial.inputs.present)


def _warnings(trial: Trial) -> Iterator[str]:
    if not len(trial.seeds):
        yield f"{trial.cohort} has no seeds, so its _new columns repeat those for all genes."
    elif trial.benchmark is not None and set(trial.benchmark) <= set(trial.seeds):
        yield f"Every benchmark gene is a seed of {trial.cohort}: there is nothing new to find."


def ignores_seeds(method: Method[Any], options: Options) -> str | None:
    """The objection of protocols that change the seeds."""
    if InputKind.SEEDS not in method.needs | method.uses:
        return "ignores the seeds"
    name, off = method.without.get(InputKind.SEEDS, ("seeds", False))
    return "ignores the seeds with these options" if options.as_dict().get(name) == off else None


def numbers(name: str, text: str, *, low: float, high: float) -> list[float]:
    """The distinct numbers in an option such as "10,30,50", ascending."""
    try:
        values = sorted({float(word) for word in text.replace(",", " ").split()})
    except ValueError:
        values = []
    if not values or not all(low <= value <= high for value in values):
        raise InputError(
            f"Option {name} takes numbers from {low:g} to {high:g} with commas between, "
            f"not {text!r}."
        )
    return values
