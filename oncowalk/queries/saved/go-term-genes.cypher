// The best-ranked genes under a GO term and its descendants.
// $term (term): an id such as GO:0006281, or a name such as DNA repair
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (count = 20): how many genes
// $call (calls, optional): only the genes called driver, candidate, or driver,candidate
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (:GOTerm {id: $term})<-[:IS_A|PART_OF*0..]-(t:GOTerm)
WITH DISTINCT run, t
MATCH (t)<-[:ANNOTATED]-(g:Gene)
WITH run, g, collect(DISTINCT t) AS terms
WITH run, g, terms, g[run.rank_property] AS rank WHERE rank IS NOT NULL
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
WITH * WHERE $call = '' OR scored.call IN split($call, ',')
WITH run, g, terms, rank, scored ORDER BY rank, g.symbol LIMIT $top
RETURN rank, g.symbol AS gene, g[run.score_property] AS score,
       COLLECT { UNWIND terms AS t RETURN t.name ORDER BY t.name } AS terms,
       scored.call AS call, scored.probability AS probability
ORDER BY rank, gene;
