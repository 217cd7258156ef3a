"""``explain``."""
