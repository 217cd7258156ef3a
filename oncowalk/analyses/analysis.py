"""What an analysis declares about itself, and what it returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, Self, TypeVar

import pandas as pd

from oncowalk.errors import InputError
from oncowalk.figures.specs import Spec, vega_lite
from oncowalk.model import Inputs
from oncowalk.model.graph import EdgeType, NodeProperties
from oncowalk.ranking.method import Subgraph
from oncowalk.ranking.options import BaseOptions

O = TypeVar("O", bound=BaseOptions)  # noqa: E741


@dataclass(frozen=True)
class Findings:
    """An analysis's result for one cohort."""

    table: pd.DataFrame
    """A row for each test, best first, with ``p_value`` and ``q_value``."""
    notes: tuple[str, ...] = ()
    """Sentences that the user should see with it."""
    extras: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """Further tables that its figure or its edges need, by name. They are stored with it."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def significant(self) -> int | None:
        """How many rows any of the table's tests finds significant; None if it gives no verdict.

        Examples
        --------
        >>> tests = {"significant": [True, False, False], "tail_significant": [True, True, False]}
        >>> Findings(pd.DataFrame(tests)).significant
        2
        """
        verdicts = self.table.filter(regex="significant$")
        return int(verdicts.any(axis=1).sum()) if len(verdicts.columns) else None

    def columns(self) -> dict[str, Any]:
        """Every table's columns as arrays, to be stored; those of an extra as ``NAME/COLUMN``."""
        tables = {"": self.table} | {f"{name}/": table for name, table in self.extras.items()}
        return {
            f"{prefix}{name}": column.to_numpy(na_value="")
            if column.dtype == "str"
            else column.to_numpy()
            for prefix, table in tables.items()
            for name, column in table.items()
        }

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any], notes: Sequence[str]) -> Self:
        """The inverse of ``columns``."""
        parts: dict[str, dict[str, Any]] = {}
        for key, column in columns.items():
            table, _, name = key.rpartition("/")
            parts.setdefault(table, {})[name] = column
        tables = {name: pd.DataFrame(part) for name, part in parts.items()}
        return cls(tables.pop(""), tuple(notes), tables)


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[O]):
    """An analysis's registry entry: validation, extraction and storage follow from it."""

    name: str
    options: type[O]
    run: Callable[[Inputs, O], Findings]
    between: Callable[[Mapping[str, Inputs], O], Findings] | None = None
    """What it does with two cohorts, given by name, if it does not take them one by one."""
    variant: Callable[[O], str] = lambda options: ""
    """A name for what the options ask; a cohort keeps a result for each such name."""
    figure: Callable[[Findings], Spec]
    """A titled Vega or Vega-Lite specification, from findings that have at least one row."""
    needs: frozenset[str]
    """The kinds of input that must be loaded."""
    also_needs: Callable[[O], Iterable[str]] = lambda options: ()
    """Those that only some options need."""
    uses: frozenset[str] = frozenset()
    """Those that it takes when they are there."""
    reads: frozenset[str] = frozenset()
    """Analyses whose current ``Findings`` it takes, in ``Inputs.other``. They read none."""
    unit: str
    """What a row of its table is, in the plural."""
    edges: Sequence[EdgeType] = ()
    nodes: NodeProperties | None = None
    """With ``edges``, what its ``Findings`` put in the graph."""
    subgraph: Subgraph = "whole"
    datasets: Literal["one", "all"] = "one"

    def needed(self, options: O) -> frozenset[str]:
        return self.needs.union(self.also_needs(options))

    def findings(self, inputs: Inputs, options: O) -> Findings:
        """``run`` on the calls as quality control leaves them."""
        from oncowalk.ranking.quality import checked  # loads scipy

        inputs, warnings = checked(inputs, count_all=options.count_all)
        found = self.run(inputs, options)
        return replace(found, notes=(*warnings, *found.notes))

    def findings_between(self, cohorts: Mapping[str, Inputs], options: O) -> Findings:
        """``between`` on the calls as quality control leaves them."""
        from oncowalk.ranking.quality import checked

        if self.between is None or len(cohorts) != 2:
            raise InputError(f"{self.name} cannot be run between {', '.join(cohorts)}.")
        ready = {name: checked(it, count_all=options.count_all) for name, it in cohorts.items()}
        found = self.between({name: inputs for name, (inputs, _) in ready.items()}, options)
        warnings = [f"{name}: {text}" for name, (_, own) in ready.items() for text in own]
        return replace(found, notes=(*warnings, *found.notes))

    def spec(self, findings: Findings, cohort: str) -> Spec:
        """``figure``, with the cohort in its title."""
        if len(findings):
            spec = self.figure(findings)
        else:
            nothing = f"There are no {self.unit} to show."
            spec = vega_lite(self.name.capitalize(), nothing, data={"values": []}, mark="text")
        return spec | {"title": spec["title"] | {"text": f"{spec['title']['text']}: {cohort}"}}
