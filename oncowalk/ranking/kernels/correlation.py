"""Pearson's r for listed pairs of rows, over the samples where both have a value."""

import math

import numpy as np
from numpy.typing import NDArray

from oncowalk.model import Floats, Index
from oncowalk.ranking.kernels.compilation import kernel


@kernel(error_model="numpy", fastmath={"reassoc", "nsz", "contract"})
def pearson(
    values: NDArray[np.float32], source: Index, target: Index, r: Floats, samples: Floats
) -> None:
    """Fill ``r`` and ``samples`` for each pair; r is NaN where either row is constant."""
    width = values.shape[1]
    for pair in range(len(source)):
        left, right = values[source[pair]], values[target[pair]]
        # Measuring from the first shared sample keeps the sums small, and a constant row's at 0.
        first = 0
        while first < width - 1 and not abs(left[first] + right[first]) < np.inf:
            first += 1
        left, right = left[first:], right[first:]
        x0, y0 = np.float64(left[0]), np.float64(right[0])
        n = sum_x = sum_y = sum_xx = sum_yy = sum_xy = 0.0
        for sample in range(len(left)):
            x, y = left[sample] - x0, right[sample] - y0
            shared = abs(x + y) < np.inf
            x, y = (x if shared else 0.0), (y if shared else 0.0)
            n += 1.0 if shared else 0.0
            sum_x += x
            sum_y += y
            sum_xx += x * x
            sum_yy += y * y
            sum_xy += x * y
        spread = (n * sum_xx - sum_x * sum_x) * (n * sum_yy - sum_y * sum_y)
        r[pair] = (n * sum_xy - sum_x * sum_y) / math.sqrt(spread) if spread > 0 else np.nan
        samples[pair] = n
