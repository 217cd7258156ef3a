// Mutually exclusive and co-occurring pairs among the top genes.
// p is Fisher's exact test, one-sided towards the pattern seen, over the patients in whom both
// genes were assayed. It allows neither for the number of pairs, nor for heavily mutated tumours
// or subtypes, so take it as a lead; `oncowalk analyze pairs` is the proper test.
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (top = 20): how many genes
// $limit (count = 30): how many pairs
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (assay:Assay {cohort: run.cohort})-[:ASSAYED]->(s:Sample)
WHERE $subtype = '' OR $subtype IN split(s.subtype, '; ')
WITH run, assay, collect(DISTINCT s.patient) AS patients
WITH run, collect({kind: assay.kind, genes: assay.genes, patients: patients}) AS assays
UNWIND run.top_genes[..$top] AS symbol
MATCH (g:Gene {symbol: symbol})
WITH run, g, assays, COLLECT {
  MATCH (g)-[a:ALTERED_IN]->(s:Sample {cohort: run.cohort})
  WHERE (a.flags IS NULL OR run.count_all)
    AND ($subtype = '' OR $subtype IN split(s.subtype, '; '))
  RETURN DISTINCT {patient: s.patient, assay: CASE
    WHEN a.kind IN ['amplification', 'deletion'] THEN 'copy-number'
    WHEN a.kind = 'unspecified' THEN 'matrix' ELSE 'variants'
  END}
} AS calls
// The patients who count are those covered by the assay that shows the gene altered most often,
// by the lower end of Wilson's interval.
CALL (g, assays, calls) {
  UNWIND [a IN assays WHERE a.genes IS NULL OR g.symbol IN a.genes] AS assay
  UNWIND assay.patients AS patient
  WITH assay.kind AS kind, collect(DISTINCT patient) AS covered
  WITH covered, size(covered) AS n, toFloat(size([c IN calls WHERE c.assay = kind])) AS k
  RETURN covered ORDER BY (k + 2 - 2 * sqrt(k * (1 - k / n) + 1)) / (n + 4) DESC, n DESC LIMIT 1
}
WITH run, g, covered, COLLECT {
  UNWIND calls AS c WITH c WHERE c.patient IN covered RETURN DISTINCT c.patient
} AS altered
WITH collect({symbol: g.symbol, patients: altered, covered: covered}) AS genes
UNWIND genes AS one
UNWIND [g IN genes WHERE g.symbol > one.symbol] AS two
WITH one, two, CASE WHEN one.covered = two.covered THEN
  [size(one.covered), size(one.patients), size(two.patients)]
ELSE [
  size([p IN one.covered WHERE p IN two.covered]),
  size([p IN one.patients WHERE p IN two.covered]),
  size([p IN two.patients WHERE p IN one.covered])
] END AS sizes
WITH one.symbol AS gene, two.symbol AS other, sizes[0] AS n, sizes[1] AS a, sizes[2] AS b,
     size([p IN one.patients WHERE p IN two.patients]) AS both
WHERE a > 0 AND b > 0
WITH *, toFloat(a * b) / n AS expected
// Fewer patients with both genes is more with the first alone, so one upper tail serves for both:
// the chance that k or more of the first gene's a patients fall among m of the n.
WITH *, CASE WHEN both < expected THEN [a - both, n - b] ELSE [both, b] END AS tail
WITH *, tail[0] AS k, tail[1] AS m
WITH *, exp(
  reduce(sum = 0.0, i IN range(0, k - 1) | sum + log(1.0 * (a - i) * (m - i) / (i + 1) / (n - i))) +
  reduce(sum = 0.0, i IN range(0, a - k - 1) | sum + log(1.0 * (n - m - i) / (n - k - i)))
) AS exactly
RETURN gene, other, CASE WHEN both < expected THEN 'exclusive' ELSE 'co-occurring' END AS pattern,
       a AS gene_patients, b AS other_patients, both, expected,
       exactly * reduce(
         sum = 1.0, i IN range(a - 1, k, -1) |
         1 + sum * (a - i) * (m - i) / (i + 1) / (n - m - a + i + 1)
       ) AS p
ORDER BY p, gene, other LIMIT $limit;
