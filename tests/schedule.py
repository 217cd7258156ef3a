"""The order of the test files, which each worker takes from as it becomes free."""

from collections import defaultdict

_LARGEST_GRAPHS = ("test_real_cohorts.py", "test_fetched_studies.py")
"""Wiping either takes half a minute, so each is the last to use its worker's server."""


def in_turn(items):
    """Small graphs before large ones, and then the other files, the quickest at the end."""
    files = defaultdict(list)
    for item in items:
        files[item.path].append(item)
    return [
        item for path in sorted(files, key=lambda it: _turn(it, files[it])) for item in files[path]
    ]


def _turn(path, items):
    fixtures = [set(getattr(item, "fixturenames", ())) for item in items]
    marks = {mark.name for item in items for mark in item.iter_markers()}
    if path.name in _LARGEST_GRAPHS:
        return 3 + _LARGEST_GRAPHS.index(path.name)
    if any("address" in used for used in fixtures) or any(map(is_workspace_example, items)):
        return 2 if any({"address", "data"} <= used for used in fixtures) else 1
    return 5 if "database" in marks else 6 if "slow" in marks else 7


def is_workspace_example(item):
    return item.name.startswith("oncowalk.workspace.api")
