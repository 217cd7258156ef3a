"""Model values → scores. Nothing here reads a file or knows of the database."""

from oncowalk.model import Inputs, Ranking
from oncowalk.ranking.registry import DEFAULT_METHOD, METHOD_NAMES, method_named

__all__ = ["DEFAULT_METHOD", "METHOD_NAMES", "method_named", "rank"]


def rank(inputs: Inputs, method: str = DEFAULT_METHOD, **options: object) -> Ranking:
    """Rank in-memory values with the named method.

    Parameters
    ----------
    inputs
        One cohort's data, with genes spelled alike throughout. The network is used as given: no
        differential subgraph is taken.
    method
        One of ``METHOD_NAMES``. The ``score`` function of its module in
        ``oncowalk.ranking.methods`` gives its equation and its paper.
    **options
        The method's options, as ``oncowalk methods`` lists them; ``lambda`` is ``lambda_``.

    Returns
    -------
    Ranking
        The scores; its ``table()`` has the best gene first.

    Raises
    ------
    InputError
        If the method or an option is unknown, or an option's value is not allowed.
    MissingDataError
        If ``inputs`` lacks something that the method needs.
    ConvergenceError
        If an iteration reaches its cap.

    Examples
    --------
    >>> from oncowalk.model import Network, names
    >>> network = Network.from_pairs([("MET", "HGF"), ("MET", "GRB2"), ("GRB2", "SOS1")])
    >>> ranking = rank(Inputs(network, names(["MET"])), "rwr", restart=0.5)
    >>> ranking.table()["gene"].tolist()
    ['MET', 'GRB2', 'HGF', 'SOS1']
    """
    chosen = method_named(method)
    return chosen.rank(inputs, chosen.options.parse(options))
