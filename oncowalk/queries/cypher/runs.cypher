// name: list
MATCH (run:Run) WHERE run.score_property IS NOT NULL
RETURN run {.*, top_genes: null} AS run ORDER BY run.cohort, run.score_property;

// name: calls_drivers
MATCH (run:Run {score_property: $score}) RETURN run.drivers IS NOT NULL AS calls;

// name: delete
MATCH (run:Run {score_property: $score}) DETACH DELETE run;

// name: delete_patient_genes
MATCH (:Cohort {name: $cohort})<-[:IN_COHORT]-(:Sample)-[r:TOP_GENE {run: $score}]->() DELETE r;

// name: scored_genes
MATCH (g:Gene) WHERE g.symbol IS NOT NULL AND g[$score] IS NOT NULL
RETURN collect(g.symbol) AS symbols;

// name: clear_scores
UNWIND $genes AS symbol MATCH (g:Gene {symbol: symbol}) REMOVE g[$score], g[$rank];

// name: record
MERGE (run:Run {score_property: $score}) SET run = $run
WITH run MATCH (s:Source) WHERE s.id IN run.source_ids AND s.payload IS NOT NULL
CREATE (run)-[:USED]->(s);

// name: delete_links
MATCH (:Run {score_property: $score})-[r:USED|ENRICHED]->() DELETE r;

// name: has_working
MATCH (:Run {score_property: $score})-[:SCORED]->() RETURN true AS found LIMIT 1;

// name: rewrite_working
MATCH (:Run {score_property: $score})-[scored:SCORED]->(g)
WITH scored, g.symbol AS symbol
WITH scored, symbol, $rows[symbol] AS row
CALL (scored, row) { WITH scored, row WHERE row IS NOT NULL SET scored = row }
CALL (scored, row) { WITH scored, row WHERE row IS NULL DELETE scored }
RETURN collect(symbol) AS symbols;

// name: rename_top_gene
// Where a run ranked the gene under both symbols, the new one's place stands.
MATCH (run:Run) WHERE $old IN run.top_genes
SET run.top_genes = [
  symbol IN run.top_genes WHERE symbol <> $old OR run.score_property IN $handed |
  CASE symbol WHEN $old THEN $new ELSE symbol END
];

// name: set_study
MATCH (run:Run) WHERE run.score_property IN $scores SET run.study = $study;

// name: set_scores
UNWIND range(0, size($genes) - 1) AS i MERGE (g:Gene {symbol: $genes[i]})
SET g[$score] = $scores[i], g[$rank] = $ranks[i];

// name: add_working
MATCH (run:Run {score_property: $score})
UNWIND range(0, size($genes) - 1) AS i MATCH (g:Gene {symbol: $genes[i]})
CREATE (run)-[scored:SCORED]->(g) SET scored = $rows[i];

// name: set_terms
MATCH (run:Run {score_property: $score})
UNWIND range(0, size($terms) - 1) AS i MATCH (t:GOTerm {id: $terms[i]})
CREATE (run)-[enriched:ENRICHED]->(t) SET enriched = $rows[i];

// name: set_patient_genes
UNWIND $rows AS row
MATCH (s:Sample {cohort: $cohort, id: row.sample, tissue: 'tumor'})
MERGE (g:Gene {symbol: row.gene})
CREATE (s)-[:TOP_GENE {run: $score, method: $label, rank: row.rank, score: row.score}]->(g);

// name: score_calls
UNWIND $genes AS gene
MATCH (:Gene {symbol: gene.symbol})-[a:ALTERED_IN]->(s) WHERE s.cohort = $cohort
WITH a, gene.calls[s.id + ' ' + a.kind + ' ' + coalesce(a.protein_change, '')] AS probability
WHERE probability IS NOT NULL AND a.source_id IS NOT NULL
SET a.probability = probability;

// name: clear_calls
MATCH (run:Run {score_property: $score}) WHERE run.scores_calls
MATCH (:Cohort {name: run.cohort})<-[:IN_COHORT]-()<-[a:ALTERED_IN]-()
WHERE a.probability IS NOT NULL AND a.source_id IS NOT NULL
REMOVE a.probability;
