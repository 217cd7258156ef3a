// What the service's pages read.

// name: transactions
SHOW TRANSACTIONS YIELD transactionId, metaData, estimatedUsedHeapMemory
WHERE metaData.guest = $tag RETURN transactionId, estimatedUsedHeapMemory;

// name: terminate
TERMINATE TRANSACTION $id;

// name: symbols
MATCH (g:Gene) WHERE g.symbol IS NOT NULL RETURN collect(g.symbol) AS symbols;

// name: cohort_sizes
MATCH (s:Sample {tissue: 'tumor'}) WHERE s.sequenced
RETURN s.cohort AS cohort, count(DISTINCT s.patient) AS patients;

// name: gene
MATCH (g:Gene {symbol: $gene})
RETURN g {.name, .location, .hgnc_id, .entrez_id, .ensembl_id} AS facts, properties(g) AS scores,
       COLLECT { MATCH (run:Run)-[s:SCORED]->(g) RETURN [run.score_property, properties(s)] } AS working,
       COLLECT { MATCH (g)-[:SEED_OF]->(c:Cohort) RETURN DISTINCT c.name } AS seed_of;

// name: neighbors
MATCH (centre:Gene {symbol: $gene})-[r:INTERACTS]-(g:Gene) WHERE g <> centre
RETURN g.symbol AS gene, g.name AS name, collect(DISTINCT r.network) AS networks;

// name: pathways
MATCH (:Gene {symbol: $gene})-[r:IN_PATHWAY]->(p:Pathway)
WITH p, collect(r.collection) AS collections
RETURN p.name AS pathway, COUNT { (p)<-[:IN_PATHWAY]-() } AS genes, collections ORDER BY genes, pathway;

// name: terms
MATCH (:Gene {symbol: $gene})-[:ANNOTATED]->(t:GOTerm)
RETURN DISTINCT t.name AS term, t.id AS id, t.namespace AS namespace ORDER BY namespace, term;

// name: pairs
MATCH (:Gene {symbol: $gene})-[r:EXCLUSIVE_WITH|COOCCURS_WITH]-(g:Gene)
OPTIONAL MATCH (result:Source {id: r.source_id})
RETURN g.symbol AS gene,
       CASE type(r) WHEN 'EXCLUSIVE_WITH' THEN 'exclusive' ELSE 'co-occurring' END AS direction,
       r.cohort AS cohort, r.subtype AS subtype, r.both AS both, r.expected AS expected,
       r.q_value AS q_value, coalesce(result.stale, false) AS stale
ORDER BY q_value, gene;

// name: patients
MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(s:Sample {tissue: 'tumor'}) WHERE s.sequenced
OPTIONAL MATCH (s)<-[a:ALTERED_IN]-(g:Gene) WHERE a.flags IS NULL
RETURN s.patient AS patient, count(DISTINCT s) AS tumors, count(DISTINCT g) AS altered_genes,
       collect(DISTINCT CASE WHEN a.probability >= $likely THEN g.symbol END) AS likely_drivers,
       collect(DISTINCT s.subtype) AS subtype, collect(DISTINCT s.flags) AS flags
ORDER BY patient;

// name: patient_samples
MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(s:Sample {patient: $patient, tissue: 'tumor'})
RETURN properties(s) AS sample ORDER BY s.id;

// name: patient_calls
MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(s:Sample {patient: $patient})<-[a:ALTERED_IN]-(g:Gene)
RETURN g.symbol AS gene, a.kind AS kind, coalesce(a.protein_change, a.partner) AS change,
       CASE WHEN $rank IS NOT NULL THEN coalesce(a.probability, 0.0) END AS probability,
       CASE WHEN $rank IS NOT NULL THEN g[$rank] END AS rank,
       a.vaf AS vaf, a.flags AS flags, s.id AS sample
ORDER BY probability DESC, rank, gene;

// name: around
// A few edges of each type, so that a gene's calls do not crowd out its interactions.
MATCH (n) WHERE elementId(n) = $node
MATCH (n)-[r]-(m) WHERE NOT type(r) IN ['SCORED', 'COEXPRESSED']
WITH n, type(r) AS type, collect([r, m])[..$each] AS some
RETURN n, some;

// name: sample_nodes
MATCH (n:<label>) WITH n LIMIT 200 UNWIND keys(n) AS key
RETURN collect(DISTINCT key) AS keys, COUNT { (:<label>) } AS count;

// name: sample_edges
MATCH (a)-[r:<type>]->(b) WITH a, r, b LIMIT 200 UNWIND keys(r) + [null] AS key
RETURN collect(DISTINCT key) AS keys, COUNT { ()-[:<type>]->() } AS count,
       head(collect(labels(a)[0])) AS start, head(collect(labels(b)[0])) AS end;
