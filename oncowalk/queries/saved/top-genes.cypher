// A cohort's best-ranked genes.
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (count = 20): how many genes
// $call (calls, optional): only the genes called driver, candidate, or driver,candidate
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (cohort:Cohort {name: run.cohort})
// A run lists its best thousand genes; for more, every gene is looked at.
CALL (run) {
  WITH run WHERE $call = '' AND $top <= size(run.top_genes)
  UNWIND run.top_genes[..$top] AS symbol MATCH (g:Gene {symbol: symbol}) RETURN g
  UNION ALL
  WITH run WHERE $call = '' AND $top > size(run.top_genes)
  MATCH (g:Gene) WHERE g[run.rank_property] <= $top
  RETURN g ORDER BY g[run.rank_property], g.symbol LIMIT $top
  UNION ALL
  WITH run WHERE $call <> ''
  MATCH (run)-[scored:SCORED]->(g) WHERE scored.call IN split($call, ',')
  RETURN g ORDER BY g[run.rank_property], g.symbol LIMIT $top
}
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
RETURN g[run.rank_property] AS rank, g.symbol AS gene, g[run.score_property] AS score,
       EXISTS { (g)-[:SEED_OF]->(cohort) } AS seed,
       COUNT {
         MATCH (g)-[a:ALTERED_IN]->(s:Sample)-[:IN_COHORT]->(cohort)
         WHERE (a.flags IS NULL OR run.count_all)
           AND ($subtype = '' OR $subtype IN split(s.subtype, '; ')
                OR s[run.subtype_column] = run.subtype_value)
         RETURN DISTINCT s.patient
       } AS altered_patients,
       g.name AS name, scored.call AS call, scored.probability AS probability
ORDER BY rank, gene;
