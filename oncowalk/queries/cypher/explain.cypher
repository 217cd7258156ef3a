// name: gene
MATCH (g:Gene {symbol: $gene})
RETURN g {.name, .location} AS facts, [property IN $properties | g[property]] AS values;

// name: atlas
MATCH (:Gene {symbol: $gene})-[s:SELECTED_IN]->(c:AtlasCohort)
RETURN c.name AS cohort, s.q_value AS q_value, coalesce(s.role, '') AS role, s.patients AS patients
ORDER BY q_value, cohort;
