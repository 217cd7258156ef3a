"""``methods``."""

import pandas as pd

from oncowalk.ranking import METHOD_NAMES, method_named
from oncowalk.workspace.naming import listing
from oncowalk.workspace.planning.planner import in_order


def methods_table() -> pd.DataFrame:
    rows = [
        {
            "method": method.name,
            "summary": method.summary,
            "needs": listing(in_order(method.needs)),
            "uses": listing(in_order(method.uses)),
            "options": "\n".join(method.options.described()),
            "citation": method.citation,
        }
        for method in map(method_named, METHOD_NAMES)
    ]
    return pd.DataFrame(rows)
