"""The figure of ``timing``."""

from oncowalk.analyses.analysis import Findings
from oncowalk.analyses.charts.forest import forest, strongest
from oncowalk.figures.specs import Spec, vega_lite

_ROWS = 40
"""The later drivers lie near the passengers, so the significant rows alone would all be early."""


def early_to_late(findings: Findings) -> Spec:
    rows, more = strongest(findings.table, "shift", _ROWS)
    columns = [
        ("Patients", [f"{count:,}" for count in rows["patients"]]),
        ("Imbalanced", [f"{share:.0%}" for share in rows["imbalanced"]]),
    ]
    axis = "Allele fraction's percentile in its tumour, less passengers'"
    return vega_lite(
        "Early and late drivers",
        [
            f"95% intervals; significant genes are in colour.{more}",
            "Imbalanced variants are too high for one copy of two: LOH makes a gene look early.",
        ],
        **forest(rows, "shift", axis, ("Late", "Early"), columns, ratio=False),
    )
