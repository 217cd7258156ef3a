"""Interaction networks."""

from oncowalk.loader.networks.reader import read_network

__all__ = ["read_network"]
