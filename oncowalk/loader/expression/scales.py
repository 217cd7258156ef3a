"""Putting expression values on a log scale."""

import numpy as np

from oncowalk.loader.table.matrices import Values

SCALES = ("log", "linear", "counts")

_SAMPLED_VALUES = 200_000
_LARGEST_LOG = 32
"""2**32 is beyond any count or intensity."""


def sampled(values: Values) -> Values:
    """The finite values of evenly spaced rows."""
    rows = values[:: max(values.size // _SAMPLED_VALUES, 1)]
    return rows[np.isfinite(rows)]


def detect_scale(values: Values) -> str:
    sample = sampled(values)
    if not len(sample):
        return "log"
    if sample.min() < 0:  # z-scores have far outliers, and old arrays negative intensities
        return "linear" if np.mean(sample > _LARGEST_LOG) > 0.05 else "log"
    if sample.max() <= _LARGEST_LOG:
        return "log"
    return "counts" if (np.abs(sample - np.rint(sample)) < 1e-3).all() else "linear"


def to_log(values: Values, scale: str) -> str:
    """Transform the values in place, and say what was done."""
    if scale == "log":
        return "Values are taken as logs and left alone."
    np.maximum(values, 0, out=values)
    if scale == "counts":
        totals = np.zeros(values.shape[1])
        for start in range(0, len(values), 256):
            totals += np.nansum(values[start : start + 256], axis=0, dtype=np.float64)
        values *= (1e6 / np.maximum(totals, 1)).astype(np.float32)
    values += 1
    np.log2(values, out=values)
    if scale == "counts":
        return "Values are counts, stored as log2(counts per million + 1)."
    return "Values are linear, stored as log2(x + 1)."
