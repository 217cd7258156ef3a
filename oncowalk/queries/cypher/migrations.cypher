// Steps of store/migrations.py. Each can be repeated.

// name: start_checking_edits
MATCH (m:Oncowalk) SET m.last_commit = -1, m.checked = [], m.additions = '[]';

// name: clear_removed_samples
// Format 1 left this on a removed sample that an analyst's note kept alive, where it would now
// pass for the analyst's own value.
MATCH (s:Sample) WHERE s.sequenced IN [true, false] AND s.cohort IS NOT NULL
  AND s.tissue IN ['tumor', 'normal'] AND s.patient IS NOT NULL
  AND NOT EXISTS { (source:Source {cohort: s.cohort}) WHERE source.tumors IS NOT NULL }
REMOVE s.sequenced;
