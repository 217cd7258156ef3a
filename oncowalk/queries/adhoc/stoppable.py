"""Refuse expressions that could run for hours, since Neo4j looks at the clock only between rows.

The expressions are read from the plan. It hides their literals behind parameters, so whatever the
query spells out or is given is taken as a possible value of each.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from oncowalk.errors import ForbiddenError

_MOST_DIGITS, _MOST_REPEATS, _MOST_CHOICES = 4, 4, 12
_STRING = r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
_LITERAL = re.compile(rf"(?s)//[^\r\n]*|/\*.*?\*/|`[^`]*`|({_STRING})|(?<![\w.])(\d\w*)")
_GIVEN = r"(-?\d+|\$\w+)"
_RANGE = re.compile(
    rf"(?i)\brange`?\((?P<given>{_GIVEN}, {_GIVEN}[,)])?"
    r"(?P<sized>[^,()]*, (size|length)\([^()]*\)( - [^,()]*)?\))?"
)
_LOOP_PART = re.compile(
    r"(?P<loop>(\[|\b(any|all|none|single)\(|\breduce\(\w+ = [^()\[]*(\[\])?, )(\w+|`[^`]*`) IN )"
    r"(?P<short>(nodes|relationships|labels|keys)\(\w+\)(?= WHERE | \| ))?"
    r"|(?P<other>\breduce\()|[(\[]|(?P<body> WHERE | \| )|(?P<end>[)\]])"
)
_DOUBLING = re.compile(r"\breduce\((\w+) = .*\b\1 (\+|\|\|) ([^()]* (\+|\|\|) )?\1\b(?![.\[])")
_REGEX = re.compile(rf"=~ (?P<given>(\$\w+|{_STRING})(?![\w.\[]| \+| \|\|))?|(?i:regex\w*)`?\(")


def require_stoppable(
    steps: Iterable[tuple[str, str]], cypher: str, parameters: Mapping[str, Any]
) -> None:
    """``steps`` are the plan's operators, each with its details."""
    for operator, details in steps:
        found = _LITERAL.findall(cypher) + _LITERAL.findall(details)
        numbers = [number for _, number in found]
        numbers += [str(it) for it in parameters.values() if isinstance(it, int)]
        escaped = "\\u" in cypher  # Neo4j reads such an escape as any character, anywhere.
        small = not escaped and all(len(it) <= _MOST_DIGITS for it in numbers)
        for it in _RANGE.finditer(details):
            unwound = operator == "Unwind" and it.start() == 0
            if not (unwound or it["sized"] or (it["given"] and small)):
                raise _refusal(
                    "Use range() right after UNWIND, or end it at a list's size(), or at a "
                    f"number in a query that has none of over {_MOST_DIGITS} digits."
                )
        _require_single_loops(details)
        if _DOUBLING.search(details):
            raise _refusal("Its reduce() doubles a value at each step.")
        if regexes := list(_REGEX.finditer(details)):
            texts = [text[1:-1] for text, _ in found]
            texts += [it for it in parameters.values() if isinstance(it, str)]
            if escaped or not all(it["given"] for it in regexes) or any(map(backtracks, texts)):
                raise _refusal(
                    f"After =~, give one string with no repeated group and at most {_MOST_REPEATS} "
                    "repeats, or use CONTAINS, STARTS WITH or ENDS WITH."
                )


def backtracks(pattern: str) -> bool:
    """Whether a regular expression might try a huge number of ways to match a short text.

    Examples
    --------
    >>> [backtracks(it) for it in ("(?i).*DNA.*repair.*", "(KRT|COL)[0-9]+", "(.*a){20}")]
    [False, False, True]
    """
    pattern = re.sub(r"\(\?[imsu]+\)|\(\w+\)", "x", pattern)
    if re.search(r"\)\s*[*+{]|\(\?\w*x", pattern):
        return True
    return any(
        sum(map(branch.count, "*+{")) > _MOST_REPEATS
        or sum(map(branch.count, "(?")) > _MOST_CHOICES
        for branch in ([pattern] if set("([\\") & set(pattern) else pattern.split("|"))
    )


def _require_single_loops(details: str) -> None:
    """A loop may take another's result, and may hold one over a path's steps or a node's keys."""
    brackets: list[str] = []
    for part in _LOOP_PART.finditer(details):
        if part["end"]:
            del brackets[-1:]
        elif part["body"]:
            brackets[-1:] = [it and f"{it} body" for it in brackets[-1:]]
        elif not (part["loop"] or part["other"]):
            brackets.append("")
        else:
            kind = "short" if part["short"] else "long"
            around = [it.split()[0] for it in brackets if it.endswith("body")]
            if len(around) > 1 or (kind == "long" and "long" in around):
                raise _refusal(
                    "One loop over a list is inside another; write one of them with UNWIND or in "
                    "a WITH of its own."
                )
            brackets.append(kind)


def _refusal(advice: str) -> ForbiddenError:
    return ForbiddenError(f"Neo4j could not stop this query if it ran long. {advice}")
