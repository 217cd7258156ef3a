// Genes that are drivers in several cohorts.
// For a method that calls no drivers, and with call=any: genes that are near the top in several.
// No rows: too few cohorts are ranked by this method, or they share no such gene.
// $method (method = oncowalk): which rankings
// $top (top = 50): how far down each ranking to look, where calls do not decide
// $cohorts (count = 2): in at least how many cohorts
// $call (calls = driver): what counts: driver, candidate, driver,candidate or any
// $among (groups, optional): only these, joined by commas: BRCA, or BRCA/Basal for a subtype
MATCH (run:Run {label: $method})
WHERE CASE $among WHEN '' THEN run.subtype IS NULL
      ELSE run.cohort + '/' + coalesce(run.subtype, '') IN split($among, '\t') END
CALL (run) {
  WITH run WHERE $call = '' OR run.drivers IS NULL
  UNWIND run.top_genes[..$top] AS symbol MATCH (g:Gene {symbol: symbol}) RETURN g
  UNION ALL
  WITH run WHERE $call <> '' AND run.drivers IS NOT NULL
  MATCH (run)-[scored:SCORED]->(g) WHERE scored.call IN split($call, ',') RETURN g
}
WITH g.symbol AS gene, run.cohort + coalesce('/' + run.subtype, '') AS cohort,
     g[run.rank_property] AS rank
ORDER BY rank, cohort
WITH gene, count(*) AS cohorts, avg(rank) AS mean_rank,
     collect(cohort + ' ' + toString(rank)) AS ranks
WHERE cohorts >= $cohorts
RETURN gene, cohorts, mean_rank, ranks
ORDER BY cohorts DESC, mean_rank, gene;
