"""A report's figures apart from its page, to show in a notebook or to save."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from oncowalk.errors import MissingDataError
from oncowalk.figures import Figure
from oncowalk.figures.specs import Spec
from oncowalk.report.assets import specs
from oncowalk.report.content import CohortReport, Report
from oncowalk.report.figures import Tables, cohort_figures, comparison_figures, title_of
from oncowalk.report.payload import as_json

_ON_PAPER: Spec = {
    "width": 700,
    "autosize": "pad",
    "padding": 12,
    "config": {"axisTop": {"labelAngle": -45}},
}
_LOLLIPOP = "lollipop "


@dataclass(frozen=True, repr=False)
class ReportFigures(Mapping[str, Figure]):
    """Figures by name, such as ``"oncoprint"`` and ``"lollipop TP53"``.

    A notebook shows any one of them, or this object as all but the lollipops.
    """

    by_name: Mapping[str, Figure]

    def __getitem__(self, name: str) -> Figure:
        if name not in self.by_name:
            raise _NoSuchFigureError(f"There is no figure {name!r}. {self!r}")
        return self.by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_name)

    def __len__(self) -> int:
        return len(self.by_name)

    def __repr__(self) -> str:
        genes = [name.removeprefix(_LOLLIPOP) for name in self if name.startswith(_LOLLIPOP)]
        lollipops = f"; and 'lollipop GENE' for {', '.join(genes)}" if genes else ""
        return f"Figures: {', '.join(map(repr, self._general))}{lollipops}."

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write all but the lollipops, one below another, as ``.pdf``, ``.png`` or ``.svg``."""
        self._together.save(*paths)

    def _repr_svg_(self) -> str | None:
        return self._together.svg() if self._general else None

    @property
    def _general(self) -> list[str]:
        return [name for name in self if not name.startswith(_LOLLIPOP)]

    @property
    def _together(self) -> Figure:
        return Figure(tuple(spec for name in self._general for spec in self[name].specs))


class _NoSuchFigureError(MissingDataError, KeyError):
    __str__ = Exception.__str__


def report_figures(report: Report) -> ReportFigures:
    """One cohort's figures, or those that compare several."""
    if len(report.cohorts) == 1:
        found = dict(_cohort_specs(report.cohorts[0]))
    else:
        found = {
            name: _filled(name, tables, f"{title_of(name)}: {report.name}")
            for name, tables in comparison_figures(report).items()
        }
    return ReportFigures({name: Figure((spec,)) for name, spec in found.items()})


def _cohort_specs(cohort: CohortReport) -> Iterator[tuple[str, Spec]]:
    for name, tables in cohort_figures(cohort).items():
        if name != "lollipop":
            yield name, _filled(name, tables, f"{title_of(name)}: {cohort.subject}")
            continue
        for gene in cohort.genes["gene"][cohort.genes["gene"].isin(tables["proteins"]["gene"])]:
            own = {key: table[table["gene"] == gene] for key, table in tables.items()}
            yield _LOLLIPOP + gene, _filled(name, own, f"Variants along {gene}: {cohort.subject}")
    for analysis in cohort.analyses:
        title = analysis.spec["title"] | {"text": f"{analysis.title}: {analysis.subject}"}
        yield analysis.name, analysis.spec | {"title": title}


def _filled(name: str, tables: Tables, title: str) -> Spec:
    def with_values(data: Spec) -> Spec:
        if data["name"] not in tables:
            return data
        columns = json.loads(as_json(tables[data["name"]]))
        rows = zip(*columns.values(), strict=True)
        return data | {"values": [dict(zip(columns, row, strict=True)) for row in rows]}

    spec = specs()[name.split()[0]]
    data = spec["data"]
    data = list(map(with_values, data)) if isinstance(data, list) else with_values(data)
    return spec | _ON_PAPER | {"data": data, "title": title}
