// The top genes that are not seeds: the ranking's own candidates.
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (top = 50): how far down the ranking to look
// $call (calls, optional): only the genes called driver, candidate, or driver,candidate
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (cohort:Cohort {name: run.cohort})
UNWIND run.top_genes[..$top] AS symbol
MATCH (g:Gene {symbol: symbol}) WHERE NOT EXISTS { (g)-[:SEED_OF]->(cohort) }
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
WITH * WHERE $call = '' OR scored.call IN split($call, ',')
RETURN g[run.rank_property] AS rank, g.symbol AS gene, g[run.score_property] AS score,
       COUNT {
         MATCH (g)-[a:ALTERED_IN]->(s:Sample)-[:IN_COHORT]->(cohort)
         WHERE (a.flags IS NULL OR run.count_all)
           AND ($subtype = '' OR $subtype IN split(s.subtype, '; ')
                OR s[run.subtype_column] = run.subtype_value)
         RETURN DISTINCT s.patient
       } AS altered_patients,
       g.name AS name, scored.call AS call, scored.probability AS probability
ORDER BY rank, gene;
