// The genes that the atlas's cohorts select, the most widely selected first.
// No rows: there is no atlas (`oncowalk fetch atlas`), or none of its cohorts selects this gene.
// $gene (gene, optional): only this gene
MATCH (g:Gene)-[s:SELECTED_IN]->(c:AtlasCohort) WHERE $gene IN ['', g.symbol]
WITH g, s, c ORDER BY s.q_value, c.name
RETURN g.symbol AS gene, count(*) AS cohorts, collect(c.name) AS selected_in,
       collect(DISTINCT s.role) AS roles, g.name AS name
ORDER BY cohorts DESC, gene;
