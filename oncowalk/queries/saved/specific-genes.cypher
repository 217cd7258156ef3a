// Genes that are drivers in one cohort, and not even candidates in any other.
// For a method that calls no drivers, and with call=any: near the top in one cohort and no other.
// A small cohort may miss a driver that it has; best_rank_elsewhere hints at that.
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which rankings
// $top (top = 50): how far down this cohort's ranking to look, where calls do not decide
// $elsewhere (count = 100): likewise, a rank that the gene must not reach in any other cohort
// $call (calls = driver): what counts here: driver, candidate, driver,candidate or any
// $subtype (subtype, optional): a subtype that was ranked on its own
// $among (groups, optional): the others, joined by commas: BRCA, or BRCA/Basal for a subtype
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
WITH run, $call <> '' AND run.drivers IS NOT NULL AS by_calls, COLLECT {
  MATCH (other:Run {label: $method})
  WHERE other <> run AND CASE $among WHEN '' THEN other.subtype IS NULL AND other.cohort <> run.cohort
        ELSE other.cohort + '/' + coalesce(other.subtype, '') IN split($among, '\t') END
  RETURN other
} AS others
CALL (run, by_calls) {
  WITH run WHERE NOT by_calls
  UNWIND run.top_genes[..$top] AS symbol MATCH (g:Gene {symbol: symbol}) RETURN g
  UNION ALL
  WITH run WHERE by_calls
  MATCH (run)-[scored:SCORED]->(g) WHERE scored.call IN split($call, ',') RETURN g
}
CALL (g, others, by_calls) {
  UNWIND others AS other OPTIONAL MATCH (other)-[there:SCORED]->(g)
  WITH g[other.rank_property] AS rank, CASE WHEN by_calls AND other.drivers IS NOT NULL
       THEN there.call IS NOT NULL ELSE g[other.rank_property] <= $elsewhere END AS found
  RETURN min(rank) AS best_rank_elsewhere, count(CASE WHEN found THEN 1 END) AS found_elsewhere
}
WITH run, g, best_rank_elsewhere WHERE found_elsewhere = 0
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
RETURN g[run.rank_property] AS rank, g.symbol AS gene, best_rank_elsewhere, g.name AS name,
       scored.call AS call, scored.probability AS probability
ORDER BY rank, gene;
