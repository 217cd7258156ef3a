"""The workspace as a long-running service reads it: ``state.py``, and a file for each view."""
