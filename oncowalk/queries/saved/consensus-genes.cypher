// The genes that most of a cohort's rankings put near the top.
// $cohort (cohort): the cohort's name
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (top = 50): how far down each ranking to look
// $call (calls, optional): only the genes called driver, candidate, or driver,candidate
MATCH (run:Run {cohort: $cohort}) WHERE coalesce(run.subtype, '') = $subtype
UNWIND run.top_genes[..$top] AS gene
MATCH (g:Gene {symbol: gene})
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
WITH gene, scored, run.label AS method, g[run.rank_property] AS rank ORDER BY rank, method
WITH gene, count(*) AS methods, avg(rank) AS mean_rank,
     collect(method + ' ' + toString(rank)) AS ranks, max(scored.call) AS called
WHERE $call = '' OR called IN split($call, ',')
RETURN gene, methods, mean_rank, ranks, called AS call
ORDER BY methods DESC, mean_rank, gene;
