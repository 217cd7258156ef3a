"""Each variant's allele fraction, as a percentile among the others of its tumour."""

import numpy as np
import pandas as pd

from oncowalk.analyses.candidates import candidates
from oncowalk.analyses.neighbors import chromosome_names
from oncowalk.model import Alterations, Flags, Floats, Inputs
from oncowalk.model.alterations import COPY_NUMBER, INDELS, POINT_VARIANTS
from oncowalk.model.clinical import as_text

FEWEST_OTHERS = 3
SEX_CHROMOSOMES = ("X", "Y")
_LEAKED_SHARE, _LEAKED_RATIO, _FEWEST_DRIVERS = 0.25, 0.6, 8
_DEPTH_BINS = 8
_PRIOR_CALLS = 50
_IMBALANCED_FOLD = 1.5


def sexes(inputs: Inputs) -> tuple[Flags, Flags]:
    """For each sample of ``inputs.calls``, whether it is known to be a man's, and a woman's."""
    ids, table = inputs.calls.samples.id, inputs.clinical
    if table is None or (column := table.find("sex", "gender")) is None:
        return np.zeros(len(ids), dtype=bool), np.zeros(len(ids), dtype=bool)
    sex = as_text(table.of_samples(column, ids)).str.casefold()
    return sex.isin(["male", "m", "man"]).to_numpy(), sex.isin(["female", "f", "woman"]).to_numpy()


def leaks_germline(inputs: Inputs) -> bool:
    """Whether the passengers crowd around one half, as inherited variants do, while drivers do not.

    Somatic passengers are never in more cells than most drivers. Calls made without a matched
    normal often are, whatever the purity, and would make every driver look late.
    """
    calls, vaf = inputs.calls, inputs.calls.details.vaf
    known, halved = vaf > 0, np.abs(vaf - 0.5) < 0.1
    if halved.sum() < _LEAKED_SHARE * known.sum():
        return False
    drivers = np.isin(calls.gene, candidates(inputs, [], "selected")) & calls.altering
    by_gene = pd.Series(halved[known & drivers]).groupby(calls.gene[known & drivers]).mean()
    others = pd.Series(halved[known & ~drivers]).mean()
    return len(by_gene) >= _FEWEST_DRIVERS and by_gene.median() < _LEAKED_RATIO * others


def percentiles(inputs: Inputs, below: float) -> tuple[pd.DataFrame, int]:
    """A row for each variant that can be ranked, and how many lie in a gain or loss instead.

    ``percentile`` is the share of the tumour's other variants with a lower fraction, ties counting
    half, and ``variance`` is that of all the tumour's percentiles. A man's fractions on X and Y
    are halved first, since each of his cells has one copy. Only fractions ``below`` a limit count.
    """
    calls, details = inputs.calls, inputs.calls.details
    listed = chromosome_names(calls.genes, inputs.catalog)[calls.gene]
    chromosome = details.text("chromosome")
    chromosome = np.where(chromosome == "", listed, chromosome)
    male, female = sexes(inputs)
    on_sex = pd.Index(chromosome).isin(SEX_CHROMOSOMES)
    table = pd.DataFrame(
        {
            "gene": calls.gene,
            "sample": calls.sample,
            "patient": calls.patients[1][calls.sample],
            "chromosome": pd.factorize(np.where(chromosome == "", None, chromosome))[0],  # type: ignore[call-overload]
            "position": np.where(on_sex, 0, details.position),
            "copies_unknown": on_sex & ~(male | female)[calls.sample],
            "altering": calls.altering,
            "indel": INDELS.mask(calls.kind),
            "depth": details.depth,
            "vaf": details.vaf / np.where(on_sex & male[calls.sample], 2, 1),
        }
    )
    usable = POINT_VARIANTS.mask(calls.kind) & (details.vaf > 0) & (details.vaf < below)
    site = np.where(details.position > 0, details.position, details.vaf.astype(np.float64))
    usable[usable] = ~table[["gene", "sample"]].assign(site=site)[usable].duplicated().to_numpy()
    gained_or_lost = usable & _in_gain_or_loss(calls)
    table = table[usable & ~gained_or_lost]
    table = table[table.groupby("sample")["vaf"].transform("size") > FEWEST_OTHERS]
    own = table.groupby("sample")["vaf"]
    percentile = (own.rank() - 1) / (own.transform("size") - 1)
    table = table.assign(
        percentile=percentile,
        variance=((percentile - 0.5) ** 2).groupby(table["sample"]).transform("mean"),
        relative=table["vaf"] / own.transform("median"),
        imbalanced=table["vaf"] > _IMBALANCED_FOLD * own.transform("quantile", 0.75),
    )
    ranked = table[table["variance"] > 0].reset_index(drop=True)
    return ranked, int(np.count_nonzero(gained_or_lost & calls.altering))


def technical_bias(table: pd.DataFrame, passenger: Flags) -> Floats:
    """How far above 0.5 the passengers of each variant's sort lie, on average.

    Aligners lose some of an indel's reads, and few reads show only the larger fractions. So the
    sorts are indels and substitutions, by their depth relative to the tumour's.
    """
    depth = table["depth"].where(table["depth"] > 0).groupby(table["sample"]).rank(pct=True)
    sort = 2 * np.ceil(_DEPTH_BINS * depth.fillna(0)).to_numpy(int) + table["indel"].to_numpy()
    excess = np.bincount(sort, (table["percentile"].to_numpy() - 0.5) * passenger)
    return (excess / (np.bincount(sort, passenger) + _PRIOR_CALLS))[sort]


def _in_gain_or_loss(calls: Alterations) -> Flags:
    cell = calls.gene.astype(np.int64) * len(calls.samples) + calls.sample
    return pd.Index(cell).isin(cell[COPY_NUMBER.mask(calls.kind)])
