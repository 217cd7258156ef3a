// Edges come back as one row, grouped by source, with element ids for ends. <interacts> and
// <coexpressed> hold for the edges of the chosen sources, and for those that an analyst added.

// name: whole
MATCH (a)-[r:INTERACTS]->(b) WHERE <interacts>
WITH a, collect(elementId(b)) AS targets,
     collect(CASE WHEN $weighted THEN coalesce(toFloatOrNull(r.weight), 1.0) END) AS weights
RETURN collect(elementId(a)) AS sources, collect(targets) AS targets, collect(weights) AS weights;

// name: differential
// The cohort's subgraph: the interactions, either way round, whose pair is differential.
MATCH (a)-[c:COEXPRESSED {cohort: $cohort}]->(b)
WHERE toBooleanOrNull(c.differential) AND <coexpressed>
WITH a, collect(b) AS partners
MATCH (a)-[r:INTERACTS]-(b) WHERE b IN partners AND <interacts>
WITH startNode(r) AS a, collect(elementId(endNode(r))) AS targets,
     collect(CASE WHEN $weighted THEN coalesce(toFloatOrNull(r.weight), 1.0) END) AS weights
RETURN collect(elementId(a)) AS sources, collect(targets) AS targets, collect(weights) AS weights;
