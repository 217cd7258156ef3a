"""Expression matrices."""

from oncowalk.loader.expression.reader import read_expression

__all__ = ["read_expression"]
