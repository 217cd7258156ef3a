"""Mutations and other alterations: variant tables, copy-number calls and 0/1 matrices."""

from oncowalk.loader.alterations.reader import read_alterations

__all__ = ["read_alterations"]
