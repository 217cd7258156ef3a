"""Whether a driver looks like an oncogene or a tumour suppressor."""

import numpy as np

from oncowalk.model import Floats, Names
from oncowalk.ranking.driver_model.evidence import Evidence
from oncowalk.ranking.quality.thresholds import THRESHOLDS


def roles(evidence: Evidence, q_value: Floats, of_segments: Names) -> Names:
    """Each gene's role: "suppressor", "oncogene" or, where the evidence does not tell, "".

    A suppressor's truncations are selected. An oncogene has few, and its missense variants pile
    up on a few residues. Nothing follows from a hotspot beside a few truncations, or from many
    missense variants that cluster only loosely, which also disable suppressors.

    Parameters
    ----------
    evidence
        The cohort's evidence of selection.
    q_value
        A gene that is not significant has no role.
    of_segments
        The role that a gain or a loss gives its target, which holds unless variants give another.

    Examples
    --------
    >>> from oncowalk.model import AlterationKind, Alterations, Inputs
    >>> from oncowalk.ranking import rank
    >>> passengers = Alterations.from_pairs((f"G{n}", f"s{n % 40}") for n in range(2000))
    >>> broken = [("APC", f"s{n}") for n in range(30)] + [(f"G{n}", f"s{n}") for n in range(40)]
    >>> calls = passengers, Alterations.from_pairs(broken, AlterationKind.NONSENSE)
    >>> rank(Inputs(alterations=calls)).table()["role"][:2].tolist()
    ['suppressor', '']
    """
    hyper, role = evidence.hyper, of_segments.copy()
    convincing = evidence.log_bf > hyper.role_log_bf
    hotspots, frequency = (evidence.parts.get(n, 0.0) for n in ("hotspot_part", "frequency_part"))
    needed = np.minimum(THRESHOLDS.oncogene_hotspot_share * frequency, THRESHOLDS.ample_hotspots)
    clustered = hotspots > np.maximum(needed, hyper.oncogene_log_bf)
    # It is exactly 0 where less than suppressor_min_share of the calls truncate.
    seldom_truncated = evidence.loss_of_function == 0
    role[convincing & clustered & seldom_truncated] = "oncogene"
    rival = np.minimum(hotspots, THRESHOLDS.ample_truncations)
    truncated = evidence.loss_of_function > np.maximum(rival, hyper.suppressor_log_bf)
    role[convincing & truncated] = "suppressor"
    return np.where(q_value < hyper.selected_q, role, "")
