"""``run``: study files."""
