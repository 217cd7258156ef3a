// A gene's rank in every stored ranking.
// $gene (gene): a symbol, old symbol or id
// $cohort (cohort, optional): only this cohort's rankings
// $call (calls, optional): only the rankings that call it driver, candidate, or driver,candidate
MATCH (g:Gene {symbol: $gene})
MATCH (run:Run) WHERE $cohort IN ['', run.cohort]
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
WITH * WHERE $call = '' OR scored.call IN split($call, ',')
RETURN run.cohort AS cohort, run.subtype AS subtype, run.label AS method,
       g[run.rank_property] AS rank, run.genes AS out_of, g[run.score_property] AS score,
       run.stale AS stale, scored.call AS call, scored.probability AS probability
ORDER BY rank, cohort, method;
