"""Rows that name one protein of a gene, as cBioPortal's and dNdScv's tables have."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncowalk.loader.table.columns import flags
from oncowalk.model import Names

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
    >>> from oncowalk.model import names
    >>> genes_of_isoforms(names(["CDKN2Ap14ARF", "CDKN2A.p16INK4a", "TP53BP1"])).tolist()
    ['CDKN2A', 'CDKN2A', '']
    """
    genes = np.full(len(typed), "", dtype=object)
    capitals = pc.ascii_upper(pa.array(typed, pa.string()))
    for at in np.flatnonzero(flags(pc.match_substring_regex(capitals, r"...(P\d\d|ISO)"))):
        if found := _ISOFORM.fullmatch(typed[at].upper()):
            genes[at] = found["gene"]
    return genes
