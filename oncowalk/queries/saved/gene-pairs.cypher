// Mutually exclusive and co-occurring genes: the significant pairs of `oncowalk analyze pairs`.
// p and q allow for each tumour's burden and panel, and q for the number of pairs.
// Reads the result of: pairs
// No rows: no pair is significant, or none among these genes; `oncowalk analyze pairs` lists all.
// $cohort (cohort): the cohort's name
// $subtype (subtype, optional): a subtype that was analysed on its own
// $method (method, optional): only pairs among the top genes of this ranking
// $top (top = 20): how many of its genes; given alone, of the default ranking
// $limit (count = 30): how many pairs
MATCH (a:Gene)-[r:EXCLUSIVE_WITH|COOCCURS_WITH {cohort: $cohort}]-(b:Gene)
WHERE a.symbol < b.symbol AND coalesce(r.subtype, '') = $subtype AND ($method = '' OR EXISTS {
  MATCH (run:Run {cohort: $cohort, label: $method})
  WHERE coalesce(run.subtype, '') = $subtype
    AND all(gene IN [a, b] WHERE gene.symbol IN run.top_genes[..$top])
})
RETURN a.symbol AS gene, b.symbol AS other,
       CASE type(r) WHEN 'EXCLUSIVE_WITH' THEN 'exclusive' ELSE 'co-occurring' END AS pattern,
       CASE startNode(r) WHEN a THEN r.altered1 ELSE r.altered2 END AS gene_patients,
       CASE startNode(r) WHEN a THEN r.altered2 ELSE r.altered1 END AS other_patients,
       r.both AS both, r.expected AS expected, r.p_value AS p, r.q_value AS q
ORDER BY p, gene, other LIMIT $limit;
