"""What an analysis declares about itself, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeVar

import pandas as pd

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

    def __len__(self) -> int:
        return len(self.table)


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[O]):
    """An analysis's registry entry: validation, extraction and storage follow from it."""

    name: str
    options: type[O]
    run: Callable[[Inputs, O], Findings]
    needs: frozenset[str]
    """The kinds of input that must be loaded."""
    uses: frozenset[str] = frozenset()
    """Those that it takes when they are there."""
    unit: str
    """What a row of its table is, in the plural."""
    edges: Sequence[EdgeType] = ()
    nodes: NodeProperties | None = None
    """With ``edges``, what its ``Findings`` put in the graph."""
    subgraph: Subgraph = "whole"
    datasets: Literal["one", "all"] = "one"

    def needed(self, options: O) -> frozenset[str]:
        return self.needs

    def findings(self, inputs: Inputs, options: O) -> Findings:
        """``run`` on the calls as quality control leaves them."""
        from oncowalk.ranking.quality import checked  # loads scipy

        inputs, warnings = checked(inputs, count_all=options.count_all)
        found = self.run(inputs, options)
        return replace(found, notes=(*warnings, *found.notes))
