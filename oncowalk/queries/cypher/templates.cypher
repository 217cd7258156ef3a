// Statements for any declared type of node or edge. store/patterns.py fills in each <part> from
// the declarations in model/graph.py, never from a user's text.

// name: create_edges
// $left and $right list each distinct end of a batch once; $from and $to are positions in them.
// MERGE never drops a row, so the collected nodes keep those positions.
UNWIND $left AS key MERGE <a> WITH collect(a) AS lefts
CALL () { UNWIND $right AS key MERGE <b> RETURN collect(b) AS rights }
WITH lefts, <rights> AS rights
UNWIND range(0, size($from) - 1) AS i
WITH lefts[$from[i]] AS a, rights[$to[i]] AS b, i
CREATE (a)-[:<type> <properties>]->(b);

// name: count_edges
MATCH ()-[r:<type>]->() RETURN count(r) AS edges;

// name: delete_edges
<anchor> WITH collect(near) AS nodes UNWIND nodes AS near
MATCH <edge> WHERE r.source_id = $id
CALL (r) { DELETE r } IN TRANSACTIONS OF 10000 ROWS;

// name: delete_unanchored_edges
MATCH <edge> WHERE r.source_id = $id
CALL (r) { DELETE r } IN TRANSACTIONS OF 10000 ROWS;

// name: read_edges
// A row for each node, so that the server never holds all the edges at once.
<anchor>
CALL (near) {
  MATCH <edge> WHERE <condition> RETURN collect(elementId(far)) AS ends, <columns> AS columns
}
WITH * WHERE size(ends) > 0
RETURN elementId(near) AS near, ends, columns;

// name: read_unanchored_edges
MATCH <edge> WHERE <condition>
WITH near, collect(elementId(far)) AS ends, <columns> AS columns
RETURN elementId(near) AS near, ends, columns;

// name: node_keys
// Reading a key off a node walks all its properties, whereas the index gives every key at once.
<anchor> RETURN collect(elementId(near)) AS ids, collect(near.<key>) AS keys;

// name: read_nodes
UNWIND $keys AS key MATCH <n> RETURN collect([key, [name IN $names | n[name]]]) AS rows;

// name: set_nodes
UNWIND range(0, size($keys) - 1) AS i WITH $keys[i] AS key, $rows[i] AS row
MERGE <n> SET n += row;

// name: release_nodes
// A node goes only when nothing is left on it that an analyst, a source or a ranking put there.
UNWIND $keys AS key MATCH <n>
WHERE size(labels(n)) = 1 AND size(keys(n)) = <identifying>
  AND NOT EXISTS { (n)-[r]-(other) WHERE NOT (type(r) = 'ENRICHED' AND other:Run) }
DETACH DELETE n;

// name: delete_own_nodes
MATCH (n:<label> {source_id: $id}) DETACH DELETE n;

// name: node_values
MATCH (n:<label>) WHERE n[$name] IS NOT NULL
RETURN collect([elementId(n), n.<key>, n[$name]]) AS rows;

// name: count_node_properties
MATCH (n:<label>) RETURN sum(size(keys(n))) AS properties;

// name: count_edge_properties
MATCH ()-[r:<type>]->() WHERE r.source_id IS NOT NULL OR type(r) = 'SCORED'
RETURN sum(size(keys(r))) AS properties;
