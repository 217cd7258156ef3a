"""Graph algorithms and statistics that no one method owns, an algorithm to a module."""
