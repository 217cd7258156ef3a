"""Files → model values: formats, gene and sample identity, and downloads."""
