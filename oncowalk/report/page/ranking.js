const CALL_ORDER = { driver: 2, candidate: 1 };
/** By the address's `call`: the calls that are kept, and what to call such a gene. */
const CUTS = new Map([
  ["driver", [["driver"], "a driver"]],
  ["called", [["driver", "candidate"], "a driver or a candidate"]],
  ["candidate", [["candidate"], "a candidate"]],
]);

/** The columns that a cohort's data allow. */
function columnsOf({ genes, kinds, colors, names }) {
  const symbol = (row) => button({ className: "gene", title: names.full.get(genes.gene[row]) ?? "" }, genes.gene[row]);
  const most = genes.altered_patients?.reduce((one, other) => Math.max(one, other), 1);
  const altered = (row) => {
    const count = genes.altered_patients[row];
    const calls = Object.values(kinds).reduce((sum, counts) => sum + counts[row], 0);
    const slices = Object.entries(kinds).map(([kind, counts]) => {
      const width = 100 * Math.sqrt(count / most) * (counts[row] / calls || 0);
      return element("span", { style: `width: ${width}%; background: ${colors[kind]}` });
    });
    const share = genes.assayed_patients[row] > 0 && ` (${percent(shareOf(genes, row))})`;
    return [whole(count), span("faint", share), span("meter", slices)];
  };
  const shown = (values, format) => ({ values, cell: (row) => format(values[row]), numeric: true });
  const digits = genes.score.every(Number.isInteger) ? 1 : 4;
  const notes = genes.gene.map((_, row) => 2 * genes.seed[row] + (genes.listed?.[row] ?? 0));
  const calls = genes.call?.map((call) => CALL_ORDER[call] ?? 0);
  const best = { largestFirst: true, ties: -1 }; // Values that look alike once rounded follow their ranks.
  return [
    { key: "rank", title: "Rank", ...shown(genes.rank, whole), ties: 1 },
    { key: "gene", title: "Gene", values: genes.gene, cell: symbol },
    { key: "call", title: "Call", values: calls, cell: (row) => callTag(genes.call[row]), ...best },
    { key: "probability", title: "Probability", ...shown(genes.probability, probability), ...best },
    { key: "score", title: "Score", ...shown(genes.score, (value) => figures(value, digits)), ...best },
    { key: "patients", title: "Patients altered", values: genes.altered_patients, cell: altered, numeric: true, largestFirst: true },
    { key: "expected", title: "Expected", ...shown(genes.expected_patients, expectation), largestFirst: true },
    { key: "q", title: "q", ...shown(genes.q_value, qValue) },
    { key: "status", title: "Status", values: (genes.role || notes.some(Boolean)) && notes, cell: (row) => tagsOf(genes, row), largestFirst: true },
  ].filter((column) => column.values);
}

/** Each filter's word in the address, its label, and what it keeps. */
function filtersOf({ genes }) {
  return present([
    genes.q_value && { key: "significant", title: "q < 0.1", keeps: (row) => (genes.q_value[row] ?? 1) < 0.1 },
    genes.seed.includes(true) && { key: "new", title: "Not seeds", keeps: (row) => !genes.seed[row] },
    genes.rare?.includes(true) && { key: "rare", title: "Rarely altered", keeps: (row) => genes.rare[row] },
    genes.listed && { key: "benchmark", title: "In the benchmark", keeps: (row) => genes.listed[row] },
  ]);
}

/** Every ranked gene, with its search and filters. It shows a state, and tells `change` of a new one. */
class Ranking {
  constructor(panel, cohort, change, pick) {
    Object.assign(this, { cohort, search: panel.querySelector("input"), remarks: panel.querySelector(".remarks") });
    this.search.oninput = () => change({ search: this.search.value, gene: "", page: "" });
    this.filters = filtersOf(cohort);
    const checked = () => this.filters.filter(({ box }) => box.checked).map(({ key }) => key).join(" ");
    for (const filter of this.filters) {
      filter.box = element("input", { type: "checkbox", onchange: () => change({ only: checked(), page: "" }) });
      panel.querySelector(".filters").append(element("label", {}, filter.box, ` ${filter.title}`));
    }
    const { rank, gene, ...rest } = cohort.genes;
    const name = cohort.names.table && { name: gene.map((symbol) => cohort.names.full.get(symbol)) };
    this.table = new Table(panel, {
      data: { rank, gene, ...name, ...rest },
      columns: columnsOf(cohort),
      name: [cohort.subject, cohort.rankings[0].label],
      unit: "gene",
      onChange: ({ page, ...sort }) => change({ ...sort, page: page > 1 ? page : "" }),
      onRow: (row) => pick(gene[row], panel),
    });
  }

  /** Returns the row to explain when no gene is chosen, if there is one. */
  show({ search = "", only = "", sort = "rank", page }, isCalled) {
    if (this.search.value !== search) this.search.value = search;
    for (const { box, key } of this.filters) box.checked = only.split(" ").includes(key);
    const checked = this.filters.filter(({ box }) => box.checked);
    const keeps = (row) => isCalled(row) && checked.every((filter) => filter.keeps(row));
    const { rows, named, best, remarks } = searched(this.cohort, search, keeps);
    this.table.show({ rows, sort, page, leads: (row) => named.has(row) });
    this.remarks.replaceChildren(...remarks.map(([problem, texts]) => line(element("b", {}, `${problem}: `), texts)));
    return best;
  }
}
