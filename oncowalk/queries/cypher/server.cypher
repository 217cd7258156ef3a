// name: contents
// Every load and ranking, so that the managed server can name those that a damaged log has lost.
CALL () {
  MATCH (s:Source) WHERE s.payload IS NOT NULL AND s.kind <> 'qc'
  RETURN s.kind AS kind, s.name AS name, s.cohort AS cohort, toString(s.loaded) AS time
  UNION ALL
  MATCH (run:Run) WHERE run.score_property IS NOT NULL
  RETURN 'ranking' AS kind, run.label AS name, run.cohort AS cohort, toString(run.created) AS time
}
RETURN collect([kind, name, cohort, time]) AS contents;
