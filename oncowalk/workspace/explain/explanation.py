"""Why a gene ranks where it does, as values and as a few readable lines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncowalk.model.alterations import POINT_VARIANTS, AlterationKind
from oncowalk.ranking.driver_model.discounts import DEEP_READING
from oncowalk.ranking.driver_model.hyperparameters import DEFAULTS
from oncowalk.ranking.driver_model.influence import Influence
from oncowalk.ranking.driver_model.rivals import RIVALS

_SHOWN = 4
_NOT_VARIANTS = [kind.name.lower() for kind in AlterationKind if kind not in POINT_VARIANTS]


@dataclass(frozen=True)
class Explanation:
    """``str()`` gives the lines that ``oncowalk explain`` prints."""

    gene: str
    description: str
    cohort: str
    seed: bool
    altered: int
    patients: int
    """``altered`` is of these patients: those covered by the assay that finds it most often."""
    assays: pd.DataFrame
    """A row for each sort of assay: assay, altered, patients."""
    alterations: pd.DataFrame
    """A row for each call that counts: kind, change, patient, hypermutator."""
    discounted: pd.DataFrame
    """The same for the calls taken for artefacts, with their flags."""
    working: Mapping[str, Any]
    """The gene's row in the stored ``oncowalk`` ranking; empty if it has none."""
    influences: Sequence[Influence]
    terms: pd.DataFrame
    """Biological processes shared with seeds and influential genes: id, name, genes, shared."""
    ranks: pd.DataFrame
    """A row for each stored ranking: method, rank, genes, score, stale."""
    atlas: pd.DataFrame | None = None
    """The atlas's cohorts that select it, if there is an atlas: cohort, q_value, role, patients."""
    notes: Sequence[str] = ()
    """What analysts have edited in the graph of this cohort."""

    def __str__(self) -> str:
        name = self.gene + (f" ({self.description})" if self.description else "")
        lines = [f"{name} in {self.cohort}: {'a seed' if self.seed else 'not a seed'}"]
        sections = {
            "Call": self._call(),
            "Altered": self._altered(),
            "Discounted": self._discounted(),
            "Selection": self._selection(),
            "Atlas": self._atlas(),
            "Score": self._score(),
            "Network": self._network(),
            "GO": self._go(),
            "Ranks": self._ranks(),
            "Note": iter(self.notes),
        }
        for heading, section in sections.items():
            lines += [f"  {'' if n else heading:<11}{line}" for n, line in enumerate(section)]
        return "\n".join(lines)

    def _call(self) -> Iterator[str]:
        if pd.notna(probability := self.working.get("probability", float("nan"))):
            chance = f"{probability:.2f}"
            chance = {"1.00": "over 0.99", "0.00": "under 0.01"}.get(chance, chance)
            call = self.working["call"] or "not called"
            yield f"{call}; the probability that this cohort selects it is {chance}"
            if not self.working["call"] and probability >= DEFAULTS.candidate_min_probability:
                yield "that rests on the prior, since its own calls are too few to speak for it"
            for part in str(self.working.get("flags")).split("; "):
                if part.startswith(RIVALS):
                    yield f"it {part}, any of which may be its target"

    def _atlas(self) -> Iterator[str]:
        if self.atlas is not None:
            found = [
                name + (f" ({role})" if role else "")
                for name, role in zip(self.atlas["cohort"], self.atlas["role"], strict=True)
            ]
            yield f"selected in {', '.join(found) or 'none of its cohorts'}"

    def _altered(self) -> Iterator[str]:
        calls, assays = self.alterations, self.assays
        if not self.patients:
            yield from ["no assay covers it"] * (len(assays) > 0)
            return
        line = f"in {_share(self.altered, self.patients)}"
        uneven = assays["patients"].nunique() > 1 or calls["patient"].nunique() > self.altered
        if pd.notna(expected := self.working.get("expected_patients")) and not uneven:
            line += f"; the background predicts {expected:,.1f}"
        yield line
        for assay, altered, patients in assays.itertuples(index=False) if uneven else ():
            yield f"by {assay}: " + (_share(altered, patients) if patients else "not covered")
        if kinds := _tally(calls[calls["kind"] != "unspecified"], "kind", least=1):
            yield kinds
        if recurrent := _tally(calls, "change", least=2):
            yield f"recurrent: {recurrent}"
        variants = calls[~calls["kind"].isin(_NOT_VARIANTS)]
        if (heavy := variants["hypermutator"].sum()) == len(variants) > 0:
            yield "all its variants lie in hypermutators"
        elif 2 * heavy > len(variants):
            yield f"{heavy} of its {len(variants)} variants lie in hypermutators"

    def _discounted(self) -> Iterator[str]:
        for flags, calls in self.discounted.groupby("flags"):
            changes = _tally(calls, "change", least=2)
            count = f"{len(calls):,} call{'s' * (len(calls) > 1)}"
            yield f"{count} as {flags}" + (f": {changes}" if changes else "")
        for part in str(self.working.get("flags")).split("; "):
            if part.endswith(DEEP_READING):
                count = part.removesuffix(DEEP_READING)
                yield f"the weight of {count}as it has far too many silent calls, as if read deeply"

    def _selection(self) -> Iterator[str]:
        if pd.notna(q := self.working.get("q_value")):
            role = self.working.get("role")
            likely = f"; likely {'an' if role == 'oncogene' else 'a'} {role}" if role else ""
            yield (f"q = {q:.2g}" if q else "q < 1e-300") + likely
        ratios = []
        for name in ("missense", "truncating"):
            ratio, low, high = (
                self.working.get(f"dnds_{name}{it}") for it in ("", "_low", "_high")
            )
            if pd.notna(ratio):
                ratios.append(f"{name} {ratio:,.1f} ({low:,.1f} to {high:,.1f})")
        if ratios:
            yield f"dN/dS: {', '.join(ratios)}"

    def _score(self) -> Iterator[str]:
        parts = {
            name.removesuffix("_part").replace("_", " "): value
            for name, value in self.working.items()
            if name.endswith("_part")
        }
        if parts:
            score = self.working["score"]
            ordered = sorted(parts.items(), key=lambda part: -abs(part[1]))
            ordered.append(("baseline", score - sum(parts.values())))
            shown = (f"{name} {value:+.1f}" for name, value in ordered if abs(value) >= 0.05)
            yield f"{score:.1f}, made of {', '.join(shown)}"
        if "rank_low" in self.working:
            low, high = self.working["rank_low"], self.working["rank_high"]
            yield f"across resampled patients it ranks {low:,.0f} to {high:,.0f}"

    def _network(self) -> Iterator[str]:
        for source in self.influences:
            kind = "seed" if source.seed else "under selection"
            yield f"{source.share:.0%} from {source.gene} ({kind}): {' – '.join(source.path)}"

    def _go(self) -> Iterator[str]:
        for term in self.terms.to_dict("records"):
            shared = sorted(term["shared"])
            more = f" and {len(shared) - _SHOWN} more" if len(shared) > _SHOWN else ""
            yield f"{term['name']} ({term['genes']} genes), with {', '.join(shared[:_SHOWN])}{more}"

    def _ranks(self) -> Iterator[str]:
        for row in self.ranks.to_dict("records"):
            place = "not ranked" if pd.isna(row["rank"]) else f"{row['rank']:,} of {row['genes']:,}"
            yield f"{row['method']}: {place}{' (stale)' if row['stale'] else ''}"


def _share(altered: int, patients: int) -> str:
    return f"{altered:,} of {patients:,} patients ({altered / patients:.1%})"


def _tally(calls: pd.DataFrame, column: str, least: int) -> str:
    counts = calls.groupby(column)["patient"].nunique().sort_values(ascending=False, kind="stable")
    common = counts[counts >= least].head(None if least == 1 else _SHOWN)
    return ", ".join(f"{count} {name}" for name, count in common.items())
