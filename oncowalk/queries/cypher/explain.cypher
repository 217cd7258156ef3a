// name: gene
MATCH (g:Gene {symbol: $gene})
RETURN g {.name, .location} AS facts, [property IN $properties | g[property]] AS values;
