// Every statement here is run once, in order, on an empty database.

// name: marker_key
CREATE CONSTRAINT oncowalk_marker IF NOT EXISTS FOR (m:Oncowalk) REQUIRE m.name IS UNIQUE;

// name: gene_key
CREATE CONSTRAINT oncowalk_gene IF NOT EXISTS FOR (g:Gene) REQUIRE g.symbol IS UNIQUE;

// name: domain_key
CREATE CONSTRAINT oncowalk_domain IF NOT EXISTS FOR (d:Domain) REQUIRE d.name IS UNIQUE;

// name: term_key
CREATE CONSTRAINT oncowalk_term IF NOT EXISTS FOR (t:GOTerm) REQUIRE t.id IS UNIQUE;

// name: pathway_index
CREATE INDEX oncowalk_pathway IF NOT EXISTS FOR (p:Pathway) ON (p.name);

// name: sample_key
CREATE CONSTRAINT oncowalk_sample IF NOT EXISTS
FOR (s:Sample) REQUIRE (s.cohort, s.id, s.tissue) IS UNIQUE;

// name: packed_index
CREATE INDEX oncowalk_packed IF NOT EXISTS FOR (p:Packed) ON (p.key);

// name: coexpression_index
CREATE INDEX oncowalk_coexpression IF NOT EXISTS FOR ()-[c:COEXPRESSED]-() ON (c.cohort);

// name: await_indexes
CALL db.awaitIndexes(120);
