"""Bytes → rows: compression, containers, layout and columns, for every reader alike."""
