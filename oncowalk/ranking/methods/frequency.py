"""The number of patients in whom a gene is altered."""

from collections.abc import Iterable, Sequence

from oncowalk.errors import MissingDataError
from oncowalk.model import InputKind, Inputs, Names, Ranking
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options


def score(inputs: Inputs, options: Options, seed_sets: Sequence[Names]) -> Iterable[Ranking]:
    """Rank genes by the number of patients in whom they are altered.

    Parameters
    ----------
    inputs
        Needs alterations.
    options
        Those that every method takes.
    seed_sets
        Only counted: the same ranking is returned for each.

    Returns
    -------
    Iterable[Ranking]
        The altered genes.

    Notes
    -----
    A patient counts once for a gene, and silent and non-coding variants do not count.

    Examples
    --------
    >>> from oncowalk.ranking import rank
    >>> from oncowalk.model import Alterations
    >>> calls = Alterations.from_pairs([("A", "s1"), ("A", "s2"), ("C", "s1")])
    >>> ranking = rank(Inputs(alterations=(calls,)), "frequency")
    >>> dict(zip(ranking.genes, ranking.score.round(2).tolist()))
    {'A': 2.0, 'C': 1.0}
    """
    calls = inputs.calls
    altered = calls.altered_patients > 0
    if not altered.any():
        raise MissingDataError(
            "No gene is altered in the cohort; silent and non-coding variants do not count. "
            "Check the file given to `oncowalk load mutations`."
        )
    patients = calls.altered_patients[altered].astype(float)
    facts = {"patients": len(calls.patients[0])}
    return [Ranking(calls.genes[altered], patients, facts=facts)] * len(seed_sets)


METHOD = Method(
    name="frequency",
    summary="The number of patients in whom each gene is altered",
    citation="",
    options=Options,
    score=score,
    needs=frozenset({InputKind.ALTERATIONS}),
)
