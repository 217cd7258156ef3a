"""Time every saved query, warm, on the current workspace's largest ranked cohort.

Run as ``python -m benchmarks.queries [COHORT]``. It only reads. The gene is the top one, which is
usually a hub and often altered, and the GO term is the root of all biological processes.
"""

import sys
from functools import partial

from benchmarks.timing import best_time, print_table
from oncowalk import Workspace
from oncowalk.queries.adhoc.library import saved_questions

_LARGEST = """
MATCH (c:Cohort) WHERE EXISTS { (:Run {cohort: c.name}) }
RETURN c.name AS cohort ORDER BY COUNT { (c)<-[:IN_COHORT]-() } DESC LIMIT 1
"""
_MOST_ALTERED = """
MATCH (s:Sample {cohort: $cohort})
RETURN s.patient AS patient ORDER BY COUNT { (s)<-[:ALTERED_IN]-() } DESC LIMIT 1
"""


def main() -> None:
    with Workspace() as workspace:
        chosen = {"cohort": sys.argv[1] if sys.argv[1:] else workspace.query(_LARGEST).cohort[0]}
        known = chosen | {
            "gene": workspace.query("top-genes", chosen).gene[0],
            "patient": workspace.query(_MOST_ALTERED, chosen).patient[0],
            "term": "GO:0008150",
        }
        print(", ".join(f"{name} {value}" for name, value in known.items()), end="\n\n")
        rows = []
        for name, question in saved_questions().items():
            required = [it.name for it in question.parameters if it.default is None]
            ask = partial(workspace.query, name, {key: known[key] for key in required})
            rows.append({"query": name, "rows": len(ask()), "seconds": best_time(ask)})
    print_table(rows)


if __name__ == "__main__":
    main()
