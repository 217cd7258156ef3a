"""``qc``, and the marks that quality control keeps in the graph."""
