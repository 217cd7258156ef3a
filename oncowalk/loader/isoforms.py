"""Rows that name one protein of a gene, as cBioPortal's and dNdScv's tables have."""

import re

from oncowalk.model import Names, names

_ISOFORM = re.compile(
    r"(?P<gene>[A-Z][A-Z\d-]{2,}?)"
    r"(?:[._ ]\(?P\d\d+[A-Z\d]*\)?|\(P\d\d+[A-Z\d]*\)|(?<=\d[A-Z])P\d\d[A-Z]{3}[A-Z\d]*"
    r"|[._ -]\(?(?:ISOFORM|ISO)[._ -]?\w{1,3}\)?)"
)
"""A symbol, then a protein's mass and name (p16INK4a), or an isoform's number."""


def genes_of_isoforms(typed: Names) -> Names:
    """For each name, the gene of which it is an isoform; "" for any other name.

    Parameters
    ----------
    typed : Names
        The names of a table's rows.

    Examples
    --------
    >>> genes_of_isoforms(names(["CDKN2Ap14ARF", "CDKN2A.p16INK4a", "TP53BP1"])).tolist()
    ['CDKN2A', 'CDKN2A', '']
    """
    found = (len(name) > 7 and _ISOFORM.fullmatch(name.upper()) for name in typed)
    return names(match["gene"] if match else "" for match in found)
