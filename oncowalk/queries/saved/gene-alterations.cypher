// How a gene is altered in a cohort, the most recurrent change first.
// Calls with flags look like artefacts, and rankings do not count them.
// probability is that such a call drives its tumour; it is empty if under 0.01, or not yet ranked.
// No rows: the cohort has no alteration of this gene, but for any silent variants.
// $gene (gene): a symbol, old symbol or id
// $cohort (cohort): the cohort's name
MATCH (:Gene {symbol: $gene})-[a:ALTERED_IN]->(s:Sample)-[:IN_COHORT]->(:Cohort {name: $cohort})
RETURN a.kind AS kind, a.protein_change AS protein_change, count(DISTINCT s.patient) AS patients,
       a.flags AS flags, avg(a.probability) AS probability
ORDER BY patients DESC, kind, protein_change;
