"""Group patients by the set of genes that their calls are confined to."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betaln, gammaln, logsumexp, pdtrc

from oncowalk.model import Flags, Floats
from oncowalk.ranking.quality.thresholds import Thresholds

Rows = NDArray[np.integer[Any]]
MAX_STEPS, SETTLED = 10, 0.03
"""The search from one start ends after so many steps, or when this share of a group moves."""
MAX_STARTS, START_CALLS = 24, 100_000
"""It starts from as many genes as make this many calls in all."""


def find_assays(called: csr_array, source: Rows, limits: Thresholds) -> list[Rows]:
    """The patients of each targeted panel; all others were read as exomes.

    Parameters
    ----------
    called
        Patients × genes, 1 where there is a coding call.
    source
        A number for each patient, the same for those in the same files.
    limits
        The constants.

    Examples
    --------
    >>> from oncowalk.ranking.quality import THRESHOLDS
    >>> panel = np.tile(np.arange(500) < 4, (12, 1))
    >>> exomes = np.repeat(np.eye(10), 50, axis=1)
    >>> called = csr_array(np.vstack([panel, exomes]))
    >>> [rows.tolist() for rows in find_assays(called, np.zeros(22, dtype=int), THRESHOLDS)]
    [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]]
    """
    panels: list[Rows] = []
    pending = [np.flatnonzero(np.diff(called.indptr))]
    while pending:
        rows = pending.pop()
        part = called[rows]
        narrow = _narrower(part, source[rows], limits)
        if narrow is not None:
            pending += [rows[narrow], rows[~narrow]]
        elif _is_panel(part.sum(axis=0), len(rows), limits):
            panels.append(rows)
    return _reassigned(called, source, panels, limits) if panels else []


def _richness(counts: Floats) -> float:
    """Chao's estimate of the genes read, with a call or not, erring on the large side."""
    once, twice = np.count_nonzero(counts == 1), np.count_nonzero(counts == 2)
    return float(np.count_nonzero(counts) + once**2 / (2 * max(twice - 2 * np.sqrt(twice), 0.5)))


def _is_panel(counts: Floats, patients: int, limits: Thresholds) -> bool:
    """Whether these patients' calls keep returning to the same few genes."""
    return bool(
        patients >= limits.panel_patients
        and np.count_nonzero(counts) >= limits.panel_min_genes
        and np.count_nonzero(counts == 1) <= limits.panel_novelty * counts.sum()
        and _richness(counts) <= limits.panel_max_genes
    )


def _log_chances(counts: Floats, genes: float) -> Floats:
    """Genes × 2: the log chance of a call there, for an outsider and for one of those counted.

    Each count gives up a discount, which is spread evenly over ``genes`` (Ney et al. 1994).
    """
    once, twice = np.count_nonzero(counts == 1), np.count_nonzero(counts == 2)
    discount = (once + 0.5) / (once + 2 * twice + 1) if counts.any() else 1
    spread = discount * (np.count_nonzero(counts) + 1) / genes
    kept = np.maximum(np.arange(counts.max() + 1)[:, None] - [discount, 1 + discount], 0)
    chances: Floats = np.log((kept + spread) / (counts.sum() + 1))
    return chances.take(counts.astype(np.intp), axis=0)


def _log_likelihood(called: csr_array, members: Flags, genes: float) -> Floats:
    """Of each patient's genes under the members' counts, leaving that patient out."""
    outsider, member = (called @ _log_chances(members @ called, genes)).T
    return np.where(members, member, outsider)


def _narrower(called: csr_array, source: Rows, limits: Thresholds) -> Flags | None:
    """Patients whose calls keep to a panel's genes while the others' do not, if there are any."""
    if called.shape[0] <= limits.panel_patients:
        return None
    total = called.sum(axis=0)
    if not total.all():
        called, total = called[:, total > 0], total[total > 0]
    for each in np.argsort(-np.bincount(source), kind="stable")[:MAX_STARTS]:
        if _confined(called, total, source == each, limits, chosen=False):
            return np.equal(source, each)
    for start in _starts(called, total, limits):
        narrow = _two_groups(called, total, start, limits)
        for side in (narrow & _familiar(called, narrow @ called, limits), narrow, ~narrow):
            if _confined(called, total, side, limits, chosen=True):
                return side
    return None


def _familiar(called: csr_array, counts: Floats, limits: Thresholds) -> Flags:
    """Which of the patients counted have few genes that none of the others has."""
    alone = called @ (counts == 1)
    return np.less(alone, np.maximum(np.diff(called.indptr) / 2, limits.panel_min_genes))


def _starts(called: csr_array, total: Floats, limits: Thresholds) -> Iterator[Flags]:
    """First guesses: few genes of their own, few calls, the commonest genes, or one common gene."""
    burden = np.diff(called.indptr)
    quiet = burden <= np.median(burden)
    yield _familiar(called, total, limits)
    yield quiet
    yield burden <= np.quantile(burden, 1 / 8)
    by_commonness = np.argsort(-(called @ np.log(total)) / burden, kind="stable")
    for size in (2 * limits.panel_patients, len(burden) // 8):
        yield np.isin(np.arange(len(burden)), by_commonness[:size])
    tries = np.clip(START_CALLS // called.nnz, 2, MAX_STARTS)
    for gene in np.argsort(-((1 / burden) @ called), kind="stable")[:tries]:
        yield quiet & (called @ (np.arange(len(total)) == gene) > 0)


def _two_groups(called: csr_array, total: Floats, first: Flags, limits: Thresholds) -> Flags:
    """Move each patient to the group whose other members explain its genes better, repeatedly."""
    genes = min(_richness(total), limits.exome_genes)
    for _ in range(MAX_STEPS):
        if first.all() or not first.any():
            break
        counts = first @ called
        odds = _log_chances(counts, genes) - _log_chances(total - counts, genes)[:, ::-1]
        outsider, member = (called @ odds).T
        before, first = first, np.where(first, member, outsider) > 0
        if np.count_nonzero(first != before) <= SETTLED * min(first.sum(), (~first).sum()):
            break
    return first


def _confined(
    called: csr_array, total: Floats, narrow: Flags, limits: Thresholds, *, chosen: bool
) -> bool:
    """Whether ``narrow`` were read on a panel, and the others on something else.

    If all were read alike, a tumour with one call outside the panel's genes would tell how often
    any call falls outside. Patients ``chosen`` for their calls must also stand apart from those
    with just one call outside, as an exome with nothing but drivers does not.
    """
    counts, size = narrow @ called, int(narrow.sum())
    if not _is_panel(counts, size, limits):
        return False
    burden = np.diff(called.indptr)
    inside = called @ (counts > 0)
    outside = burden - inside
    if (outside[outside > 0] - 1).sum() < limits.panel_patients:
        return False
    others = total - counts
    overlap = inside[~narrow].sum() / others.sum()
    stragglers = overlap >= limits.panel_overlap and _is_panel(total, len(narrow), limits)
    if stragglers and not _is_panel(others, len(narrow) - size, limits):
        return False
    strays = (outside > 0) & (burden > 1)
    escape = np.mean((outside[strays] - 1) / (burden[strays] - 1))
    novel = np.where(narrow, called @ (counts == 1), outside)
    telling = burden > 1
    confined = np.count_nonzero(telling & (novel == 0))
    expected = ((1 - escape) ** burden[telling]).sum()
    if chosen:
        if _log_bayes_factor(counts, others, size, len(narrow)) < -np.log(limits.panel_p_value):
            return False
        expected = max(expected, np.count_nonzero((inside > 1) & (outside == 1)))
    else:
        confined = np.count_nonzero(telling & narrow)
    return bool(
        confined >= max(limits.panel_excess * expected, 1)
        and pdtrc(confined - 1, expected) < limits.panel_p_value
    )


def _log_bayes_factor(counts: Floats, others: Floats, size: int, patients: int) -> float:
    """For ``size`` of the patients having gene frequencies of their own, however they were found.

    Their ``counts`` are Dirichlet-multinomial: about the others' counts at less weight or none,
    against those at full weight. Choosing who they are has its price, so that a search cannot
    invent a group.
    """

    def log_chances(priors: Floats) -> Floats:
        each, whole = priors[:, counts > 0], priors.sum(axis=1)
        within = (gammaln(each + counts[counts > 0]) - gammaln(each)).sum(axis=1)
        chances: Floats = within + gammaln(whole) - gammaln(whole + counts.sum())
        return chances

    usual, flat = others + 0.5, np.ones(len(others))
    weaker = np.outer(np.geomspace(1, 1 / usual.sum(), 12), usual)
    own = log_chances(np.vstack([weaker, 0.1 * flat, 0.5 * flat]))
    alike = log_chances(others + np.array([[0.5], [2], [8], [32]])).max()
    return float(logsumexp(own) - np.log(len(own)) - alike + betaln(size + 1, patients - size + 1))


def _reassigned(
    called: csr_array, source: Rows, panels: list[Rows], limits: Thresholds
) -> list[Rows]:
    """Each patient with the likeliest assay, by its genes, its burden and its files' patients."""
    burden = np.diff(called.indptr)
    assay = np.where(burden > 0, len(panels), -1)
    for number, rows in enumerate(panels):
        assay[rows] = number
    for _ in range(3):
        scores = np.full((len(panels) + 1, len(burden)), -np.inf)
        for number in range(len(panels) + 1):
            members = assay == number
            if number < len(panels) and members.sum() < limits.panel_patients / 2:
                continue
            fellows = np.bincount(source, members)[source] - members
            mean = burden[members].mean() if burden[members].any() else limits.exome_burden
            scores[number] = (
                _log_likelihood(called, members, limits.exome_genes)
                + _log_burden(burden, mean, limits.burden_shape)
                + np.log(fellows + (members.sum() + 1) / len(members) / limits.panel_patients)
            )
        assay = scores.argmax(axis=0)
    groups = (np.flatnonzero(assay == number) for number in range(len(panels)))
    return [rows for rows in groups if burden[rows].any()]


def _log_burden(burden: Rows, mean: float, shape: float) -> Floats:
    """The negative binomial's log probability."""
    ways = gammaln(burden + shape) - gammaln(burden + 1) - gammaln(shape)
    chance: Floats = ways - burden * np.log1p(shape / mean) - shape * np.log1p(mean / shape)
    return chance
