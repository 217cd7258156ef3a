const NAMED_PARTNERS = 8;
const NAMED_TERMS = 3;
const SHOWN_ELSEWHERE = new Set([
  "rank", "gene", "score", "seed", "listed", "role", "rare",
  "altered_patients", "expected_patients", "q_value",
  "assayed_patients", "altered_of_assayed", "frequency", "flags",
  "call", "probability", "excess_patients",
]);
const VARIANT_CLASSES = ["missense", "truncating"];

/** Of the patients in whom the gene was assayed. */
const shareOf = (genes, row) => genes.altered_of_assayed[row] / genes.assayed_patients[row];

/** The elements that explain one gene of a cohort. */
export function card(cohort, row, select) {
  const { genes } = cohort;
  const gene = genes.gene[row];
  const sections = {
    Alterations: alterationLines(cohort, row),
    "Selection, with 95% intervals": ratioLines(genes, row),
    "In other cancers": atlasLines(cohort, gene),
    "Parts of the score": partLines(cohort, row),
    "Further results": workingLines(cohort, row),
    Network: neighborLines(cohort, gene, select),
    "Selected processes": termLines(cohort, gene),
    "Rank under each method": cohort.rankings.length > 1 && rankLines(cohort, row),
  };
  const place = `Rank ${whole(genes.rank[row])} of ${whole(genes.gene.length)}`;
  return present([
    element("h3", {}, gene),
    element("p", { className: "faint" }, cohort.names.full.get(gene)),
    genes.call && line(callTag(genes.call[row]) || span("tag", "not called"), " Probability ", element("b", {}, probability(genes.probability[row]))),
    line(element("b", {}, place), ` in ${cohort.name}, score ${figures(genes.score[row])}`),
    tagsOf(genes, row),
    pageOf("gene", gene) && line(element("a", { href: pageOf("gene", gene) }, `${gene} in every cohort`)),
    Object.entries(sections).map(
      ([title, lines]) => present([lines]).length > 0 && element("div", { className: "part" }, element("h4", {}, title), lines),
    ),
  ]);
}

export const line = (...children) => present(children).length > 0 && element("p", {}, children);

/** Rows of a name, a bar or nothing, and a value. */
export function lines(rows) {
  const cells = rows.map(([name, bar, value]) => [span("", name), span("", bar), span("number", value)]);
  return rows.length > 0 && element("div", { className: "lines" }, cells);
}

function alterationLines({ genes, patients, kinds, colors, recurrent }, row) {
  const altered = genes.altered_patients?.[row];
  const assayed = genes.assayed_patients?.[row];
  const within = genes.altered_of_assayed?.[row];
  const expected = genes.expected_patients?.[row] ?? null;
  const excess = genes.excess_patients?.[row];
  const q = genes.q_value?.[row] ?? null;
  const classes = Object.entries(kinds ?? {})
    .filter(([kind, counts]) => counts[row] > 0 && (kind !== "Altered" || counts[row] < altered))
    .map(([kind, counts]) =>
      span(
        "whole",
        element("span", { className: "swatch", style: `background: ${colors[kind]}` }),
        `${whole(counts[row])} ${kind === "Altered" ? "unspecified" : kind.toLowerCase()}`,
      ),
    );
  const changes = rowsOf(recurrent)
    .filter((change) => change.gene === genes.gene[row])
    .map((change) => `${change.change}\u00a0(${whole(change.patients)})`);
  return [
    line(
      assayed > 0 &&
        `In ${whole(within)} of ${whole(assayed)} patients${assayed < patients ? " assayed" : ""} ` +
          `(${percent(shareOf(genes, row))})${altered > within ? `, and ${whole(altered - within)} others` : ""}. `,
      assayed === 0 && "No assay covers it. ",
      expected !== null && `The background predicts ${expectation(expected)}${excess >= 1 ? `, an excess of ${whole(Math.round(excess))}` : ""}. `,
      q !== null && span("whole", `Selection: q ${q ? "= " : ""}${qValue(q)}.`),
    ),
    line(joined(classes, ", ")),
    changes.length > 0 && line(`Recurrent: ${changes.join(", ")}`),
    genes.flags?.[row] ? line(`Discounted: ${genes.flags[row]}.`) : null,
  ];
}

function ratioLines(genes, row) {
  const rows = VARIANT_CLASSES.map((kind) => [kind, ["", "_low", "_high"].map((end) => genes[`dnds_${kind}${end}`]?.[row] ?? null)]);
  return lines(rows.filter(([, [ratio]]) => ratio !== null).map(([kind, values]) => [`${kind} dN/dS`, null, estimate(...values)]));
}

function atlasLines({ atlas }, gene) {
  if (!atlas?.cohorts) return null;
  const own = atlas.selected.cohort.filter((_, row) => atlas.selected.gene[row] === gene);
  const among = `of the atlas’s ${counted(atlas.cohorts, "other cohort")}`;
  return line(own.length ? `Selected in ${whole(own.length)} ${among}: ${own.join(", ")}.` : `Selected in none ${among}.`);
}

/** The parts, the baseline that every gene has, and their sum. */
function partLines({ genes, parts }, row) {
  const values = Object.entries(parts)
    .map(([column, title]) => [title, genes[column][row]])
    .filter(([, value]) => value)
    .sort((one, other) => (one[0] === "baseline") - (other[0] === "baseline") || other[1] - one[1]);
  if (!values.length) return null;
  const largest = Math.max(...values.map(([, value]) => Math.abs(value)));
  const signed = (value) => `${value < -0.01 ? "−" : "+"}${Math.abs(value).toFixed(1)}`;
  const bar = (value) =>
    element("i", { className: value < 0 ? "against" : "", style: `width: max(2px, ${(100 * Math.abs(value)) / largest}%)` });
  const total = values.reduce((sum, [, value]) => sum + value, 0);
  return lines([
    ...values.map(([title, value]) => [title, bar(value), signed(value)]),
    [element("b", {}, "score"), null, element("b", {}, signed(total))],
  ]);
}

function workingLines({ genes, parts }, row) {
  return lines(
    Object.keys(genes)
      .filter((column) => !SHOWN_ELSEWHERE.has(column) && !column.startsWith("dnds_") && !Object.hasOwn(parts, column))
      .filter((column) => genes[column][row] !== null && genes[column][row] !== "")
      .map((column) => [column, null, figures(genes[column][row])]),
  );
}

function neighborLines({ neighbors, edges, rowOf, genes }, gene, select) {
  const found = rowsOf(neighbors).find((entry) => entry.gene === gene);
  if (!found) return null;
  const partners = rowsOf(edges)
    .filter((edge) => edge.source === gene || edge.target === gene)
    .map((edge) => (edge.source === gene ? edge.target : edge.source))
    .filter((partner) => !genes.seed[rowOf.get(partner)]);
  const place = (symbol) => rowOf.get(symbol) ?? genes.gene.length;
  const link = (symbol) =>
    rowOf.has(symbol)
      ? button({ className: "gene", onclick: () => select(symbol) }, symbol)
      : symbol;
  const listed = (title, symbols) => {
    const best = [...symbols].sort((one, other) => place(one) - place(other)).slice(0, NAMED_PARTNERS);
    const more = symbols.length - best.length;
    return best.length > 0 && line(title, joined(best.map(link), ", "), more > 0 && ` and ${whole(more)} more`);
  };
  return [
    line(`${counted(found.degree, "neighbour")}.`),
    listed("Seeds: ", found.seeds),
    listed(found.seeds.length ? "Other top genes: " : "Top genes: ", partners),
  ];
}

function termLines({ terms }, gene) {
  const own = rowsOf(terms).filter((term) => term.genes.includes(gene)).slice(0, NAMED_TERMS);
  return own.length > 0 && line(own.map((term) => term.name).join("; "));
}

function rankLines({ rankings, ranks }, row) {
  return lines(
    rankings.map(({ label, genes, stale }, column) => [
      label,
      stale && span("tag stale", "stale"),
      ranks[column][row] === null
        ? span("faint", "not ranked")
        : [whole(ranks[column][row]), span("faint", ` of ${whole(genes)}`)],
    ]),
  );
}
