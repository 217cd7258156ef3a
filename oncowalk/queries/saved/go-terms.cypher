// GO terms under selection: the significant ones of `oncowalk analyze pathways`.
// They rest on the cohort's own calls, not on a ranking, which GO itself may have shaped.
// tail_q leaves out the genes that are significant alone; fold is calls observed over expected.
// Reads the result of: pathways
// No rows: none is significant, or loaded pathways were tested; analyse with `--without pathways`.
// $cohort (cohort): the cohort's name
// $subtype (subtype, optional): a subtype that was analysed on its own
// $method (method, optional): only terms that a top gene of this ranking leads
// $top (top = 50): how many of its genes; given alone, of the default ranking
// $limit (count = 20): how many terms
MATCH (p:SelectedPathway {cohort: $cohort})
WHERE coalesce(p.subtype, '') = $subtype AND p.id STARTS WITH 'GO:'
WITH p, [symbol IN split(coalesce(p.drivers, '') + ', ' + coalesce(p.tail_genes, ''), ', ')
         WHERE symbol <> ''] AS genes
WHERE $method = '' OR EXISTS {
  MATCH (run:Run {cohort: $cohort, label: $method})
  WHERE coalesce(run.subtype, '') = $subtype
    AND any(symbol IN genes WHERE symbol IN run.top_genes[..$top])
}
RETURN p.id AS term, p.name AS name, size(genes) AS top_genes, p.size AS all_genes,
       p.ratio AS fold, genes, p.q_value AS q, p.tail_q_value AS tail_q
ORDER BY p.misnamed, p.p_value, term LIMIT $limit;
