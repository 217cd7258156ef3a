"""Evidence from recurrent fusions. A pair of genes is one event, which either may drive."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncowalk.model import AlterationKind as Kind
from oncowalk.model import Alterations, Flags, Floats, Names, names, positions
from oncowalk.model.alterations import FUSED, FUSIONS, OUT_OF_FRAME, READ_THROUGH
from oncowalk.model.arrays import vocabulary
from oncowalk.model.genome import BUILDS, along_genome, chromosome_number
from oncowalk.ranking.driver_model.hyperparameters import Hyperparameters
from oncowalk.ranking.driver_model.loci import Loci
from oncowalk.ranking.driver_model.screens import Screen
from oncowalk.ranking.driver_model.segments import FUSION_PART, Segment

_GENOME_BASES = int(BUILDS["GRCh38"].sum())


@dataclass(frozen=True)
class Fusions:
    """The pairs that speak for selection, and what to tell the user."""

    pairs: list[Segment]
    notes: list[str]

    @classmethod
    def of(
        cls,
        files: Sequence[Alterations],
        genes: Names,
        loci: Loci,
        copy_number: Sequence[Screen],
        hyper: Hyperparameters,
    ) -> "Fusions":
        """``files`` are all the cohort's, and ``copy_number`` their screens of gains and losses."""
        events = _events(files, genes, loci, hyper)
        if events.empty:
            return cls([], [])
        gains = [screen.pairs[screen.kind == Kind.AMPLIFICATION] for screen in copy_number]
        keys = events["patient"].to_numpy()[:, None] | _ends(events, "gene") << 32
        amplified = np.isin(keys, np.concatenate([np.zeros(0, np.int64), *gains])).any(axis=1)
        read_through = events["read_through"].to_numpy()
        events["weight"] = _weights(events, hyper) * ~(amplified | read_through)
        panels = [file.panel for file in files if FUSIONS.mask(file.kind).any()]
        size = max(hyper.exome_genes if it is None else int(it.sum()) for it in panels)
        pairs = _pairs(events[~read_through], size, hyper)
        return cls(_segments(pairs, hyper), _notes(events, int(amplified.sum())))


def _events(
    files: Sequence[Alterations], genes: Names, loci: Loci, hyper: Hyperparameters
) -> pd.DataFrame:
    """A row for each patient and pair; ``a`` comes first by name, so reciprocals join.

    ``b_last`` is the share of the patient's transcripts that have ``b`` at the 3' end.
    """
    calls = Alterations.joined([file.of_calls(FUSIONS.mask(file.kind)) for file in files])
    calls = calls.of_calls(calls.changes[calls.change] != "")
    sides = [name.partition(FUSED) for name in calls.changes[calls.change]]
    first, last = (names(it[side] for it in sides) for side in (0, 2))
    five, three, details = positions(first, genes), positions(last, genes), calls.details
    chromosome = np.array(list(map(chromosome_number, details.words)))[details.chromosome]
    known = (chromosome > 0) & (details.position > 0)
    breakpoint = np.where(
        known, along_genome(chromosome, details.position.astype(np.float64)), np.nan
    )
    turned, own = first > last, calls.genes[calls.gene]
    a, b = np.where(turned, last, first), np.where(turned, first, last)
    shifted = np.array([word.endswith(OUT_OF_FRAME) for word in details.words])[details.filter]
    verdict = names(word.removesuffix(OUT_OF_FRAME).rstrip(";") for word in details.words)
    verdict = verdict[details.filter]
    rows = pd.DataFrame(
        {
            "patient": vocabulary(calls.samples.patient)[1][calls.sample],
            "a": a,
            "b": b,
            "gene_a": np.where(turned, three, five).astype(np.int64),
            "gene_b": np.where(turned, five, three).astype(np.int64),
            "place_a": np.where(own == a, breakpoint, np.nan),
            "place_b": np.where(own == b, breakpoint, np.nan),
            "b_last": ~turned,
            "shifted": shifted,
            "read_through": np.where(
                verdict == "", _in_tandem(five, three, loci, hyper), verdict == READ_THROUGH
            ),
        }
    )
    events = rows.groupby(["patient", "a", "b", "gene_a", "gene_b"], as_index=False).mean()
    events[["read_through", "shifted"]] = events[["read_through", "shifted"]] == 1
    for side in "ab":
        by_gene = np.append(loci.offset, np.nan)[events[f"gene_{side}"]]
        events[f"place_{side}"] = events[f"place_{side}"].fillna(pd.Series(by_gene))
    return events


def _in_tandem(five: np.ndarray, three: np.ndarray, loci: Loci, hyper: Hyperparameters) -> Flags:
    """Whether transcription may run on from the one gene into the other, for all that is known."""
    arm, start, end, strand = (
        np.append(it, np.nan)[[five, three]] for it in (loci.arm, loci.start, loci.end, loci.strand)
    )
    close = (arm[0] == arm[1]) & (start.max(axis=0) - end.min(axis=0) < hyper.read_through_bases)
    ruled_out = (strand[0] * strand[1] < 0) | ((start[1] - start[0]) * strand[0] < 0)
    tandem: Flags = close & ~ruled_out
    return tandem


def _ends(table: pd.DataFrame, column: str) -> np.ndarray:
    """Rows × (a, b)."""
    return table[[f"{column}_a", f"{column}_b"]].to_numpy()


def _others_near(places: Floats, hyper: Hyperparameters) -> Floats:
    """For rows of two places, the most ends of other rows that lie near either."""
    reach, ordered = hyper.fusion_distances[1] / 2, np.sort(places[~np.isnan(places)])
    near = np.searchsorted(ordered, places + reach, "right") - np.searchsorted(
        ordered, places - reach
    )
    own = 1 + (np.abs(places[:, :1] - places[:, 1:]) <= reach)
    return np.where(np.isnan(places), 0.0, near - own).max(axis=1)


def _weights(events: pd.DataFrame, hyper: Hyperparameters) -> Floats:
    """A fusion says less in a tumour that has many, and less still in a cluster of them."""
    patient = events["patient"].to_numpy()
    burden = np.bincount(patient)
    crowd = _others_near(_ends(events, "place") + 1e11 * patient[:, None], hyper)
    heavy = np.minimum(np.mean(burden[burden > 0]) / burden[patient], 1) ** (1 - hyper.burden_power)
    weights: Floats = heavy / (1 + crowd / 2)
    return weights


def _pairs(events: pd.DataFrame, genes: int, hyper: Hyperparameters) -> pd.DataFrame:
    """A row for each pair, with the log Bayes factor of its recurrence."""
    pairs = events.groupby(["a", "b", "gene_a", "gene_b"], as_index=False).agg(
        patients=("weight", "size"),
        weight=("weight", "sum"),
        b_last=("b_last", "mean"),
        shifted=("shifted", "sum"),
        place_a=("place_a", "median"),
        place_b=("place_b", "median"),
    )
    places, patients, k = _ends(pairs, "place"), pairs["patients"], pairs["weight"].to_numpy()
    apart = np.nan_to_num(np.abs(places[:, 0] - places[:, 1]), nan=hyper.fusion_distances[0])
    sort = np.searchsorted(hyper.fusion_distances, apart, "right")
    once, twice = (np.bincount(sort, patients == n, 3) for n in (1, 2))
    second, further = np.array(hyper.fusion_repeat_chances).T
    extra = hyper.fusion_pseudocount
    second = (twice + extra * second) / (once + extra)
    usual = 2 * len(pairs) * hyper.fusion_distances[1] / _GENOME_BASES
    heat = np.maximum((_others_near(places, hyper) + extra / 10) / (usual + extra / 10), 1)
    on_gene = heat * 2 * (np.bincount(sort, minlength=3) + extra)[sort] / genes
    repeat = np.minimum(heat * second[sort], np.maximum(further, second)[sort])
    passenger = (
        np.log(on_gene)
        + np.clip(k - 1, 0, 1) * np.log(repeat)
        + np.maximum(k - 2, 0) * np.log(np.maximum(further[sort], repeat))
    )
    whole = np.maximum(k, 1)
    driver = np.log(hyper.fusion_share * np.clip(k, 1e-9, 1) / (whole * (whole + 1)))
    return pairs.assign(log_bf=driver - passenger, heat=heat)


def _segments(pairs: pd.DataFrame, hyper: Hyperparameters) -> list[Segment]:
    """Each gene's claim on a pair: its side of the fusion, and its other partners on that side."""
    gene = vocabulary(names([*pairs["a"], *pairs["b"]]))[1]
    # A few reciprocal transcripts, or names written backwards, give no claim to the other side.
    b_last = pairs["b_last"].where(pairs["b_last"].between(0.1, 0.9), pairs["b_last"].round())
    last = np.concatenate([1 - b_last, b_last])
    weight, patients, heat = (np.tile(pairs[it], 2) for it in ("weight", "patients", "heat"))

    def of_others(values: Floats) -> Floats:
        return np.maximum(np.bincount(gene, values)[gene] - values, 0)

    counted = np.minimum(weight, 1) / np.sqrt(heat) + np.clip(weight - 1, 0, 1)
    claim = np.zeros(len(gene))
    # A pair that is selected even out of frame takes only a promoter from its 5' gene.
    fewest, share, odds = hyper.promoter_swap
    swap = np.tile(pairs["shifted"] >= np.maximum(fewest, share * pairs["patients"]), 2)
    sides = zip((1 - last, last), (np.where(swap, odds, 1), 1), hyper.fusion_sides, strict=True)
    for on_side, allowed, (side_share, chance, most) in sides:
        # Partners on both sides, or in clusters, are what a fragile or amplified gene collects.
        clean = of_others(on_side * weight) / np.maximum(of_others(patients), 1)
        partners = of_others(on_side * counted) * np.sqrt(clean)
        again = 1 - np.count_nonzero(np.bincount(gene, on_side)) / max(np.sum(on_side > 0), 1)
        gain = max(np.log(hyper.fusion_partner_chance / max(again, chance)), 0)
        claim += on_side * allowed * side_share * np.exp(gain * np.minimum(partners, most))
    log_bf = pairs["log_bf"].to_numpy()[:, None] + np.log(claim).reshape(2, -1).T
    kept = log_bf.max(axis=1, initial=0) > 0
    return [
        Segment(own[own >= 0].astype(np.int32), factors[own >= 0], "", FUSION_PART, located=True)
        for own, factors in zip(_ends(pairs, "gene")[kept], log_bf[kept], strict=True)
    ]


def _notes(events: pd.DataFrame, amplified: int) -> list[str]:
    counts = {
        "possible read-throughs": events["read_through"].sum(),
        "in amplicons": amplified,
    }
    left_out = ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)
    notes = [f"Fusions that are no evidence: {left_out}."] * bool(left_out)
    if np.isnan(_ends(events, "place")).all():
        notes.append(
            "The fusions have no positions, so read-throughs cannot be told from them: load gene "
            "coordinates with `oncowalk load gene-features`."
        )
    return notes
