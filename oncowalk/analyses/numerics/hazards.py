"""Times to an event, some of them censored: Kaplan–Meier, the log-rank test and Cox's model."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import chdtrc

from oncowalk.analyses.numerics.likelihood import Model
from oncowalk.model import Flags, Floats


def kaplan_meier(time: Floats, event: Flags) -> pd.DataFrame:
    """A row for each distinct time: who is at risk until then, and the share that survives it.

    Examples
    --------
    >>> kaplan_meier(np.array([1.0, 2, 2, 3]), np.array([True, True, False, False]))
       time  at_risk  events  censored  survival
    0   1.0        4       1         0      0.75
    1   2.0        3       1         1      0.50
    2   3.0        1       0         1      0.50
    """
    times, at, leaving = np.unique(time, return_inverse=True, return_counts=True)
    at_risk, events = _from_end(leaving), np.bincount(at[event], minlength=len(times))
    return pd.DataFrame(
        {
            "time": times,
            "at_risk": at_risk,
            "events": events,
            "censored": leaving - events,
            "survival": np.cumprod(1 - events / at_risk),
        }
    )


def median_time(curve: pd.DataFrame) -> float:
    """The first time that a half or less survive; NaN if the curve stays above that."""
    return float(curve["time"][curve["survival"] <= 0.5 + 1e-9].min())


def log_rank(time: Floats, event: Flags, member: Flags) -> tuple[float, float]:
    """The events expected among a group's members if it makes no difference, and the p-value.

    Examples
    --------
    >>> expected, p = log_rank(np.arange(8.0), np.ones(8, dtype=bool), np.arange(8) < 4)
    >>> round(expected, 2), round(p, 4)
    (1.46, 0.0067)
    """
    at = np.unique(time, return_inverse=True)[1]
    at_risk, events = _from_end(np.bincount(at)), np.bincount(at, event)
    share = _from_end(np.bincount(at, member)) / at_risk
    expected = events @ share
    variance = (events * (at_risk - events) / np.maximum(at_risk - 1, 1)) @ (share * (1 - share))
    p = chdtrc(1, (event[member].sum() - expected) ** 2 / variance) if variance else 1
    return float(expected), float(p)


def cox(design: Floats, time: Floats, event: Flags) -> Model:
    """Cox's partial likelihood for the hazards ``h(t)·exp(design·β)``, with Efron's ties.

    Notes
    -----
    With ``w = exp(design·β)``, the k-th of d events at one time (k from 0) has the denominator
    ``Σ w over those at risk − (k/d)·Σ w over the d``. All are running sums, so the cost is linear.

    Examples
    --------
    >>> model = cox(np.array([[1.0], [0.0]]), np.array([1.0, 2.0]), np.array([True, False]))
    >>> model(np.zeros(1))[1].tolist()
    [0.5]
    """
    order = np.lexsort((~event, time))  # Events lead their ties.
    x, time, event = np.ascontiguousarray(design[order].T), time[order], event[order]
    events = np.flatnonzero(event)
    first = np.searchsorted(time, time[events])
    tied = np.bincount(first)[first]
    gone, observed = (events - first) / tied, x[:, events].sum(axis=1)
    rows = np.vstack([np.ones(len(time)), x])

    def model(beta: Floats) -> tuple[float, Floats, Floats]:
        risk = beta @ x
        weight = np.exp(np.maximum(risk - risk.max(), -300))
        sums = np.zeros((len(rows), len(time) + 1))
        sums[:, :-1] = _from_end(rows * weight)
        sums = (1 - gone) * sums[:, first] + gone * sums[:, first + tied]
        mean = sums[1:] / sums[0]
        hazard = np.bincount(first, (1 - gone) / sums[0], len(time) + 1)
        hazard += np.bincount(first + tied, gone / sums[0], len(time) + 1)
        likelihood = observed @ beta - np.sum(np.log(sums[0]) + risk.max())
        information = (x * (weight * hazard.cumsum()[:-1])) @ x.T - mean @ mean.T
        return likelihood, observed - mean.sum(axis=1), information

    return model


def _from_end(values: NDArray[Any]) -> NDArray[Any]:
    return values[..., ::-1].cumsum(axis=-1)[..., ::-1]
