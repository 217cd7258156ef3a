// name: clear
MATCH (s:Sample {cohort: $cohort, tissue: 'tumor'}) WHERE s.id IS NOT NULL
WITH collect(s) AS samples UNWIND samples AS s
MATCH (s)<-[r:ALTERED_IN]-() WHERE r.flags IS NOT NULL AND r.source_id IS NOT NULL
CALL (r) { REMOVE r.flags } IN TRANSACTIONS OF 50000 ROWS;

// name: set
// A call's key is made as in store/flags.py.
UNWIND $samples AS sample
MATCH (:Sample {cohort: $cohort, id: sample.id, tissue: 'tumor'})<-[r:ALTERED_IN]-(g)
WITH sample, r, g, coalesce(r.position, 0) AS position WHERE position IN sample.positions
WITH r, sample.flags[
  toString(position) + ' ' + g.symbol + ' ' + r.kind + ' ' + coalesce(r.protein_change, '') + ' '
  + coalesce(r.alt, '')
] AS flags
WHERE flags IS NOT NULL AND r.source_id IS NOT NULL
SET r.flags = flags;
