"""Users' own Cypher and the saved queries: parameters in, plain values out."""
