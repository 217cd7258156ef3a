// Top genes that are altered in few patients, which counting alone would miss.
// Shares are of the patients in whom the gene was assayed.
// $cohort (cohort): the cohort's name
// $method (method = oncowalk): which of its rankings
// $subtype (subtype, optional): a subtype that was ranked on its own
// $top (top = 100): how far down the ranking to look
// $percent (number = 2): the share of patients below which a gene is rare
// $call (calls, optional): only the genes called driver, candidate, or driver,candidate
MATCH (run:Run {cohort: $cohort, label: $method}) WHERE coalesce(run.subtype, '') = $subtype
MATCH (assay:Assay {cohort: run.cohort})-[:ASSAYED]->(s:Sample)
WHERE $subtype = '' OR $subtype IN split(s.subtype, '; ')
      OR s[run.subtype_column] = run.subtype_value
WITH run, assay, collect(DISTINCT s.patient) AS patients
WITH run, collect({kind: assay.kind, genes: assay.genes, patients: patients}) AS assays
UNWIND run.top_genes[..$top] AS symbol
MATCH (g:Gene {symbol: symbol})
WITH run, g, assays, COLLECT {
  MATCH (g)-[a:ALTERED_IN]->(s:Sample {cohort: run.cohort})
  WHERE (a.flags IS NULL OR run.count_all)
    AND ($subtype = '' OR $subtype IN split(s.subtype, '; ')
         OR s[run.subtype_column] = run.subtype_value)
  RETURN DISTINCT {patient: s.patient, assay: CASE
    WHEN a.kind IN ['amplification', 'deletion'] THEN 'copy-number'
    WHEN a.kind = 'fusion' THEN 'fusions'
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
WITH run, g, size(altered) AS altered, size(covered) AS assayed
WHERE 0 < altered AND 100.0 * altered / assayed < $percent
OPTIONAL MATCH (run)-[scored:SCORED]->(g)
WITH * WHERE $call = '' OR scored.call IN split($call, ',')
RETURN g[run.rank_property] AS rank, g.symbol AS gene, altered AS altered_patients,
       100.0 * altered / assayed AS percent,
       EXISTS { (g)-[:SEED_OF]->(:Cohort {name: run.cohort}) } AS seed, g.name AS name,
       assayed AS assayed_patients, scored.call AS call, scored.probability AS probability
ORDER BY rank, gene;
