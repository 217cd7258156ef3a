// The (:Oncowalk) node marks the database as a workspace and records whether it is mid-change.

// name: read
MATCH (m:Oncowalk)
RETURN m {.format, .migrated, .changes, .unsettled, .last_commit, .checked, .additions} AS marker;

// name: any_node
MATCH (n) RETURN labels(n) AS labels LIMIT 1;

// name: create
MERGE (m:Oncowalk {name: 'oncowalk'})
ON CREATE SET m.format = $format, m.changes = 0, m.unsettled = false, m.last_id = 0,
              m.last_commit = -1, m.checked = [], m.additions = '[]'
MERGE (:OncowalkLock);

// name: lock
// Held in an open transaction, which the server ends by itself if the command dies.
MERGE (lock:OncowalkLock) SET lock.held = true;

// name: count_edges
MATCH ()-[r]->() RETURN count(r) AS edges;

// name: take_over
// A commit after oncowalk's last one may have edited anything, if there is anything to edit.
MATCH (m:Oncowalk)
SET m.writer = $writer, m.checked = CASE
  WHEN m.last_commit = $last_commit THEN m.checked
  WHEN m.last_id = 0 AND $edges = 0 THEN ['everything']
  ELSE []
END;

// name: confirm_writer
// The SET locks the node, so a new writer waits for the last transaction of a killed one.
MATCH (m:Oncowalk) SET m.writer = m.writer RETURN m.writer AS writer;

// name: update
MATCH (m:Oncowalk) SET m += $properties;

// name: begin_change
MATCH (m:Oncowalk) SET m.unsettled = true, m.changes = m.changes + 1;

// name: end_change
MATCH (m:Oncowalk) SET m.unsettled = false;

// name: next_id
MATCH (m:Oncowalk) SET m.last_id = m.last_id + 1 RETURN m.last_id AS id;
