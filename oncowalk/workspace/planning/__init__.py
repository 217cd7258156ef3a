"""Choosing and extracting what a method or an analysis runs on, and telling when that is stale."""
