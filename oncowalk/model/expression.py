"""Expression data sets and their clusters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncowalk.model.arrays import Flags, Index, Names, first_of_each, vocabulary
from oncowalk.model.samples import Samples


@dataclass(frozen=True)
class Expression:
    """A genes × samples matrix on a log scale, NaN where a value is missing.

    As a reader returns it, a gene may have several rows (probes); after ``renamed`` it has one.

    Parameters
    ----------
    genes : Names
        The gene of each row.
    samples : Samples
        The sample of each column.
    values : ndarray of float32
        The matrix.

    Examples
    --------
    >>> from oncowalk.loader.expression import read_expression
    >>> probes = read_expression([("gene", "A", "B"), ("MYC", 1.5, 2), ("MYC", 7.5, 9)]).value
    >>> probes.renamed(probes.genes).values.tolist()
    [[7.5, 9.0]]
    """

    genes: Names
    samples: Samples
    values: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.genes)

    def renamed(self, symbols: Names) -> "Expression":
        """One row a gene: the probe with the largest mean, of those complete and not constant.

        Parameters
        ----------
        symbols : Names
            The new name of each of ``genes``; "" leaves that gene out.
        """
        genes, position = vocabulary(symbols)
        shared = np.flatnonzero(np.bincount(position + 1)[position + 1] > 1)
        probes = self.values[shared]
        flawed, mean = np.zeros(len(self), dtype=bool), np.zeros(len(self))
        flawed[shared] = ~(np.ptp(probes, axis=1) > 0)
        measured = np.maximum(np.isfinite(probes).sum(axis=1), 1)
        mean[shared] = np.nansum(probes, axis=1, dtype=np.float64) / measured
        return Expression(genes, self.samples, self.values[first_of_each(position, flawed, -mean)])

    def of_samples(self, kept: Flags) -> "Expression":
        """The matrix of some of the samples.

        Parameters
        ----------
        kept : Flags
            Whether each sample stays.
        """
        return Expression(self.genes, self.samples.take(kept), self.values[:, kept])


@dataclass(frozen=True)
class Clusters:
    """Each gene's cluster, named by the position in ``genes`` of the cluster's exemplar."""

    genes: Names
    exemplar: Index
