"""How a workspace is kept in Neo4j: connection, lock, sources, edges, runs and migrations."""
