// One patient's altered genes, in the order of the cohort's ranking.
// own_rank is the gene's place in this patient's own ranking, if in DawnRank's top ten.
// $patient (patient): a patient's or a tumour's id
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (count = 20): how many genes
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (cohort:Cohort {name: run.cohort})<-[:IN_COHORT]-(s:Sample {patient: $patient})
MATCH (s)<-[a:ALTERED_IN]-(g:Gene) WHERE a.flags IS NULL OR run.count_all
OPTIONAL MATCH (s)-[own:TOP_GENE]->(g)
WITH run, cohort, g, min(own.rank) AS own_rank,
     collect(DISTINCT a.kind + coalesce(' ' + a.protein_change, '')) AS alterations
RETURN g[run.rank_property] AS rank, g.symbol AS gene, alterations,
       EXISTS { (g)-[:SEED_OF]->(cohort) } AS seed, own_rank, g.name AS name
ORDER BY rank, gene LIMIT $top;
