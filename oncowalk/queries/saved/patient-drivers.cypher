// One patient's altered genes, the likeliest to drive the tumour first.
// probability is that of the gene's likeliest alteration here; 0 stands for under 0.01.
// own_rank is the gene's place in this patient's own ranking, if in DawnRank's top ten.
// $patient (patient): a patient's or a tumour's id
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (count = 20): how many genes
// $call (calls, optional): only the genes called driver, candidate, or driver,candidate
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (cohort:Cohort {name: run.cohort})<-[:IN_COHORT]-(s:Sample {patient: $patient})
MATCH (s)<-[a:ALTERED_IN]-(g:Gene) WHERE a.flags IS NULL OR run.count_all
OPTIONAL MATCH (s)-[own:TOP_GENE]->(g)
WITH run, cohort, g, min(own.rank) AS own_rank, max(a.probability) AS likeliest,
     collect(DISTINCT a.kind + coalesce(' ' + a.protein_change, '')) AS alterations
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
WITH * WHERE $call = '' OR scored.call IN split($call, ',')
RETURN g[run.rank_property] AS rank, g.symbol AS gene, alterations,
       EXISTS { (g)-[:SEED_OF]->(cohort) } AS seed, own_rank, g.name AS name, scored.call AS call,
       CASE WHEN run.scores_calls THEN coalesce(likeliest, 0.0) END AS probability
ORDER BY probability DESC, rank, gene LIMIT $top;
