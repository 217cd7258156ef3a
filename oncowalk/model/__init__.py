"""The typed values that the layers hand each other.

Every value that mentions genes lists their names once, in ``genes``, and refers to them by
position. A reader fills ``genes`` as the file spells them; ``renamed`` then gives the same value
under official symbols. The database stores these values field by field, so the fields' names and
meanings are part of its format.
"""

from oncowalk.model.accounts import Account, Loaded, Naming, Part, Progress, no_progress
from oncowalk.model.address import Address
from oncowalk.model.alterations import AlterationKind, Alterations, Assay
from oncowalk.model.arrays import Flags, Floats, Index, Names, names, positions
from oncowalk.model.atlas import Atlas
from oncowalk.model.clinical import Clinical
from oncowalk.model.domains import Domain, Domains
from oncowalk.model.expression import Clusters, Expression
from oncowalk.model.genes import GeneCatalog, GeneFeatures, GeneList
from oncowalk.model.inputs import InputKind, Inputs, Memo
from oncowalk.model.networks import Coexpression, Network
from oncowalk.model.ontology import Ontology
from oncowalk.model.pathways import Pathways
from oncowalk.model.rankings import CallScores, EnrichedTerms, PatientScores, Ranking
from oncowalk.model.samples import Samples, Subtypes

__all__ = [
    "Account",
    "Address",
    "AlterationKind",
    "Alterations",
    "Assay",
    "Atlas",
    "CallScores",
    "Clinical",
    "Clusters",
    "Coexpression",
    "Domain",
    "Domains",
    "EnrichedTerms",
    "Expression",
    "Flags",
    "Floats",
    "GeneCatalog",
    "GeneFeatures",
    "GeneList",
    "Index",
    "InputKind",
    "Inputs",
    "Loaded",
    "Memo",
    "Names",
    "Naming",
    "Network",
    "Ontology",
    "Part",
    "Pathways",
    "PatientScores",
    "Progress",
    "Ranking",
    "Samples",
    "Subtypes",
    "names",
    "no_progress",
    "positions",
]
