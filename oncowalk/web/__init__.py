"""The HTTP service: an adapter on the workspace, as ``commands/`` is."""
