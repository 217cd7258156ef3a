// A gene's interaction partners, best-ranked first.
// No rows: the gene is in no network that is loaded.
// $gene (gene): a symbol, old symbol or id
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $call (calls, optional): only the genes called driver, candidate, or driver,candidate
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (cohort:Cohort {name: run.cohort})
MATCH (centre:Gene {symbol: $gene})-[r:INTERACTS]-(g:Gene) WHERE g <> centre
WITH run, cohort, g, r ORDER BY r.network
WITH run, cohort, g, collect(DISTINCT r.network) AS networks
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
WITH * WHERE $call = '' OR scored.call IN split($call, ',')
RETURN g.symbol AS partner, g[run.rank_property] AS rank,
       EXISTS { (g)-[:SEED_OF]->(cohort) } AS seed,
       COUNT {
         MATCH (g)-[a:ALTERED_IN]->(s:Sample)-[:IN_COHORT]->(cohort)
         WHERE (a.flags IS NULL OR run.count_all)
           AND ($subtype = '' OR $subtype IN split(s.subtype, '; ')
                OR s[run.subtype_column] = run.subtype_value)
         RETURN DISTINCT s.patient
       } AS altered_patients,
       networks, g.name AS name, scored.call AS call, scored.probability AS probability
ORDER BY rank, partner;
