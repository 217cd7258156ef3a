"""The CLI: a file for each command, which holds it as ``command``. They use only the workspace."""
