// name: cohort
MERGE (:Cohort {name: $cohort});

// name: release_cohort
MATCH (c:Cohort {name: $cohort})
WHERE size(labels(c)) = 1 AND size(keys(c)) = 1 AND NOT EXISTS { (c)--() }
DELETE c;

// name: link_samples
MATCH (cohort:Cohort {name: $cohort})
UNWIND $samples AS sample
MERGE (s:Sample {cohort: $cohort, id: sample[0], tissue: sample[1]})
WITH cohort, s WHERE NOT EXISTS { (s)-[:IN_COHORT]->(c) WHERE c = cohort }
CREATE (s)-[:IN_COHORT]->(cohort);

// name: unlink_samples
// An IN_COHORT edge is oncowalk's only if it is the bare one to the sample's own cohort.
UNWIND $samples AS sample
MATCH (s:Sample {cohort: $cohort, id: sample[0], tissue: sample[1]})
CALL (s) { MATCH (s)-[r:TOP_GENE]->() WHERE r.run IS NOT NULL DELETE r }
CALL (s) {
  MATCH (s)-[r:IN_COHORT]->(:Cohort {name: $cohort}) WHERE size(keys(r)) = 0
  WITH r LIMIT 1 DELETE r
};

// name: linked_samples
MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(s:Sample {cohort: $cohort})
RETURN collect([s.id, s.tissue]) AS samples;

// name: existing_genes
UNWIND $keys AS symbol MATCH (g:Gene {symbol: symbol}) RETURN collect(symbol) AS symbols;

// name: gene_properties
MERGE (g:Gene {symbol: $symbol}) RETURN properties(g) AS properties;

// name: merge_gene
// The old gene hands its edges and labels to the new one, which keeps its own place in a ranking.
MATCH (old:Gene {symbol: $old}), (new:Gene {symbol: $new})
CALL (old, new) {
  MATCH (old)-[r]->(other)
  WITH r, CASE other WHEN old THEN new ELSE other END AS other
  CREATE (new)-[moved:$(type(r))]->(other) SET moved = properties(r)
}
CALL (old, new) {
  MATCH (old)<-[r]-(other)
  WHERE other <> old AND NOT (type(r) = 'SCORED' AND EXISTS { (other:Run)-[:SCORED]->(new) })
  CREATE (new)<-[moved:$(type(r))]-(other) SET moved = properties(r)
}
CALL (old, new) {
  UNWIND $handed AS pair SET new[pair[1]] = old[pair[0]]
}
WITH old, new, labels(old) AS labels
DETACH DELETE old
SET new:$(labels);
