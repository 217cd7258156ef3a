"""Whether a driver looks like an oncogene or a tumour suppressor."""

import numpy as np

from oncowalk.model import Floats, Names
from oncowalk.ranking.driver_model.evidence import Evidence


def roles(evidence: Evidence, q_value: Floats, of_segments: Names) -> Names:
    """Suppressor where truncations are selected, else oncogene where residues recur.

    A significant gene with neither takes its role in ``of_segments``; any other gene has none.
    """
    hyper, role = evidence.hyper, of_segments.copy()
    convincing = evidence.log_bf > hyper.role_log_bf
    role[convincing & (evidence.parts.get("hotspot_part", 0) > hyper.oncogene_log_bf)] = "oncogene"
    role[convincing & (evidence.loss_of_function > hyper.suppressor_log_bf)] = "suppressor"
    return np.where(q_value < hyper.selected_q, role, "")
