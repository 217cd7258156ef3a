"""Putting expression values on a log scale."""

import numpy as np

from oncowalk.loader.table.matrices import Values

SCALES = ("log", "linear", "counts", "log-counts")
LARGEST_LOG = 32
"""2**32 is beyond any count or intensity."""

_SAMPLED_VALUES = 200_000
_FEWEST_VALUES = 20
_WHOLE_SHARE = 0.3
"""Estimated counts are whole wherever no read is shared; of other measures, a tenth at most."""
_DEPTH_SPREAD = 0.25
"""The standard deviation of samples' log2 levels: about 0.45 in counts, 0.1 once normalised."""
_LEAST_MEAN_COUNT = 100
"""TPM and FPKM average about 50 or less."""


def spaced_rows(values: Values) -> Values:
    return values[:: max(values.size // _SAMPLED_VALUES, 1)]


def sampled(values: Values) -> Values:
    """The finite values of evenly spaced rows."""
    rows = spaced_rows(values)
    return rows[np.isfinite(rows)]


def detect_scale(values: Values) -> str:
    sample = sampled(values)
    if not len(sample):
        return "log"
    if sample.min() < 0:  # z-scores have far outliers, and old arrays negative intensities
        return "linear" if np.mean(sample > LARGEST_LOG) > 0.05 else "log"
    if sample.max() <= LARGEST_LOG:
        return "log-counts" if _are_logs_of_counts(sample) else "log"
    whole = _are_whole(sample[sample > 0], 1e-3)
    if whole.all() or (len(whole) >= _FEWEST_VALUES and whole.mean() > _WHOLE_SHARE):
        return "counts"
    deep = sample.mean() > _LEAST_MEAN_COUNT
    return "counts" if deep and _spread(spaced_rows(values)) > _DEPTH_SPREAD else "linear"


def _are_whole(values: Values, tolerance: float) -> np.ndarray:
    return np.abs(values - np.rint(values)) < tolerance


def _are_logs_of_counts(sample: Values) -> bool:
    """As Xena gives GDC's counts. Only small values keep enough digits to tell."""
    small = sample[(sample > 1) & (sample < 6) & ~_are_whole(sample, 1e-3)]
    varied = len(np.unique(small)) >= _FEWEST_VALUES / 2
    return varied and _are_whole(np.exp2(small), 0.02).mean() > 0.5


def _spread(rows: Values) -> float:
    """How far samples differ in level, by the median of their ratios to each gene's mean."""
    logs = np.log2(rows[((rows > 0) & np.isfinite(rows)).all(axis=1)])
    if len(logs) < _FEWEST_VALUES:
        return 0
    return float(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0).std())


def to_log(values: Values, scale: str) -> str:
    """Transform the values in place, and say what was done."""
    if scale == "log":
        return "Values are taken as logs and left alone."
    if scale == "log-counts":
        np.exp2(values, out=values)
        values -= 1
    np.maximum(values, 0, out=values)
    if scale != "linear":
        totals = np.zeros(values.shape[1])
        for start in range(0, len(values), 256):
            totals += np.nansum(values[start : start + 256], axis=0, dtype=np.float64)
        values *= (1e6 / np.maximum(totals, 1)).astype(np.float32)
    values += 1
    np.log2(values, out=values)
    if scale == "linear":
        return "Values are linear, stored as log2(x + 1)."
    given = "counts" if scale == "counts" else "log2(count + 1)"
    return f"Values are {given}, stored as log2(counts per million + 1)."
