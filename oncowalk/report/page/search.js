const NAMED_IN_A_LIST = 30;

/** The HGNC table's names. With no table, a name stands for itself. */
class GeneNames {
  constructor(table) {
    this.table = table;
    this.full = new Map(table?.gene.map((gene, row) => [gene, table.name[row]]));
  }

  /** The symbols that a name may stand for: as an approved symbol, else a previous one, else an alias. */
  meant(typed) {
    this.lookups ??= (this.table ? ["gene", "previous", "aliases"] : []).map((column) => {
      const lookup = new Map();
      this.table[column].forEach((names, row) => {
        for (const name of names ? names.toUpperCase().split("|") : []) {
          lookup.set(name, [...(lookup.get(name) ?? []), this.table.gene[row]]);
        }
      });
      return lookup;
    });
    return this.lookups.map((lookup) => lookup.get(typed.toUpperCase())).find(Boolean) ?? [];
  }
}

/** A typed name's row in the ranking; or why it has none, as a `problem`. `known` is false for no gene's name. */
function lookedUp(cohort, typed) {
  const { genes, names, rowOf, unranked, assayed, rankings } = cohort;
  cohort.rowOfCapitals ??= new Map(genes.gene.map((gene, row) => [gene.toUpperCase(), row]));
  const same = rowOf.get(typed) ?? cohort.rowOfCapitals.get(typed.toUpperCase());
  if (same !== undefined) return { row: same, known: true };
  const meant = names.meant(typed);
  if (meant.length > 1) return { problem: "Ambiguous", text: `${typed} (${meant.join(" or ")})`, known: true };
  const gene = meant[0] ?? typed.toUpperCase();
  const text = gene.toUpperCase() === typed.toUpperCase() ? (meant[0] ?? typed) : `${typed} → ${gene}`;
  if (rowOf.has(gene)) return { row: rowOf.get(gene), problem: "Renamed", text, known: true };
  if (unranked?.includes(gene)) return { problem: `Altered, but not ranked by ${rankings[0].label}`, text, known: true };
  if (names.table && !meant.length) return { problem: "Unknown", text };
  const absent = !unranked ? "Not ranked" : assayed && !assayed.includes(gene) ? "Not assayed" : "Not altered";
  return { problem: names.table ? absent : `${absent}, or unknown without an HGNC table`, text, known: meant.length > 0 };
}

/**
 * What a search finds among the rows that the filters `keep`: the `named` rows, all the matching
 * `rows`, the `best` one to explain, and `remarks` on each name that is not there as it was typed.
 */
function searched(cohort, typed, keeps) {
  const { genes, names } = cohort;
  const kept = [...genes.gene.keys()].filter(keeps);
  const words = [...new Set(typed.split(/[\s,;|/"'“”‘’()[\]]+|\.(?!\w)/).filter(Boolean))];
  if (!words.length) return { rows: kept, named: new Set(), best: kept[0], remarks: [] };
  const phrase = typed.trim().toLowerCase();
  const mentions = (row) => `${genes.gene[row]}\n${names.full.get(genes.gene[row]) ?? ""}`.toLowerCase().includes(phrase);
  const mentioned = kept.filter(mentions);
  const entire = lookedUp(cohort, typed.trim());
  let found = entire.known ? [entire] : words.map((word) => lookedUp(cohort, word));
  if (mentioned.length && !found.every(({ known }) => known)) found = []; // part of a name, not a list
  const named = new Set(found.map(({ row }) => row).filter((row) => row !== undefined));
  const remarks = new Map();
  const remark = (problem, text) => remarks.set(problem, [...(remarks.get(problem) ?? []), text]);
  for (const { problem, text } of found) if (problem) remark(problem, text);
  for (const row of named) if (!keeps(row)) remark("Hidden by the filters", genes.gene[row]);
  const matching = new Set([...named, ...mentioned]);
  return {
    named,
    rows: kept.filter((row) => matching.has(row)),
    best: found.length ? kept.find((row) => named.has(row)) : mentioned[0],
    remarks: [...remarks].map(([problem, texts]) => [problem, abridged(texts)]),
  };
}

/** A long list shows its first names, and the rest on request. */
function abridged(texts) {
  if (texts.length <= NAMED_IN_A_LIST) return texts.join(", ");
  const rest = texts.slice(NAMED_IN_A_LIST);
  const more = button({ className: "gene", onclick: () => more.replaceWith(rest.join(", ")) }, `and ${whole(rest.length)} more`);
  return [texts.slice(0, NAMED_IN_A_LIST).join(", "), ", ", more];
}
