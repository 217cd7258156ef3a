"""The methods or the analysis that a request names, each with its options."""

from collections.abc import Mapping, Sequence
from typing import Any

from oncowalk.analyses import ANALYSES, Analysis, analysis_named, result_kind
from oncowalk.errors import InputError
from oncowalk.ranking import DEFAULT_METHOD, METHOD_NAMES, method_named
from oncowalk.ranking.method import Method
from oncowalk.ranking.options import Options, option_name
from oncowalk.workspace.naming import folded, listing

Computation = Method[Any] | Analysis[Any]


def computation_named(name: str) -> Computation:
    return analysis_named(name) if name in map(result_kind, ANALYSES) else method_named(name)


def is_all(methods: Sequence[str]) -> bool:
    return any(folded(method) == "all" for method in methods)


def configured(
    typed: Sequence[str], settings: Mapping[str, object]
) -> list[tuple[Method[Any], Options]]:
    """The methods, each with those of the options that it knows; some method must know each."""
    names = METHOD_NAMES if is_all(typed) else typed or [DEFAULT_METHOD]
    methods = {method.name: method for method in map(method_named, names)}
    known = {name for method in methods.values() for name in method.options.declared()}
    for name in settings:
        if option_name(name) not in known:
            raise InputError(
                f"{listing(methods)} has no option {name!r}; choose from {listing(sorted(known))}."
            )

    def options(method: Method[Any]) -> Options:
        own = method.options.declared()
        return method.options.parse({k: v for k, v in settings.items() if option_name(k) in own})

    return [(method, options(method)) for method in methods.values()]


def left_out(cohort: str, method: Method[Any], error: Exception, part: str | None = None) -> str:
    """Why ``all`` or ``--split`` does without a method."""
    reason = " ".join(str(error).removeprefix(f"In {cohort}, ").splitlines())
    return f"Left out {method.name} for {cohort}{f' ({part})' if part else ''}: {reason}"
