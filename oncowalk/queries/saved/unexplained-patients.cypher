// Patients with no altered top gene, and the best-ranked gene that they do have.
// Those with only copy number or fusions are left out, unless the cohort has nothing else.
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (top = 20): how many genes count as the top
// $call (calls, optional): go by the genes called driver, or driver,candidate, instead
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (cohort:Cohort {name: run.cohort})
WITH run, cohort, CASE $call WHEN '' THEN run.top_genes[..$top] ELSE COLLECT {
  MATCH (run)-[scored:SCORED]->(g) WHERE scored.call IN split($call, ',') RETURN g.symbol
} END AS symbols
WITH run, cohort, COLLECT {
  UNWIND symbols AS symbol
  MATCH (:Gene {symbol: symbol})-[a:ALTERED_IN]->(s:Sample)-[:IN_COHORT]->(cohort)
  WHERE (a.flags IS NULL OR run.count_all)
    AND (run.subtype_column IS NULL OR s[run.subtype_column] = run.subtype_value)
  RETURN DISTINCT s.patient
} AS explained
WITH *, EXISTS {
  (a:Assay {cohort: cohort.name}) WHERE a.kind IN ['variants', 'matrix']
} AS has_variants
MATCH (assay:Assay {cohort: cohort.name})-[:ASSAYED]->(s:Sample)
WHERE (assay.kind IN ['variants', 'matrix'] OR NOT has_variants) AND NOT s.patient IN explained
  AND ($subtype = '' OR $subtype IN split(s.subtype, '; ')
       OR s[run.subtype_column] = run.subtype_value)
WITH run, cohort, collect(DISTINCT s.patient) AS unexplained
MATCH (cohort)<-[:IN_COHORT]-(s:Sample) WHERE s.sequenced AND s.patient IN unexplained
  AND (run.subtype_column IS NULL OR s[run.subtype_column] = run.subtype_value)
OPTIONAL MATCH (s)<-[a:ALTERED_IN]-(g:Gene) WHERE a.flags IS NULL OR run.count_all
WITH DISTINCT s.patient AS patient, g.symbol AS gene, g[run.rank_property] AS rank
ORDER BY rank, gene
RETURN patient, count(gene) AS altered_genes,
       head(collect(CASE WHEN rank IS NOT NULL THEN gene END)) AS best_gene, min(rank) AS best_rank
ORDER BY patient;
