const PAGE_ROWS = 20;

/** Of the patients in whom the gene was assayed. */
const shareOf = (genes, row) => genes.altered_of_assayed[row] / genes.assayed_patients[row];

/** The columns that a cohort's data allow; `values` is what each sorts by. */
function columnsOf({ genes, kinds, colors, names }) {
  const symbol = (row) =>
    element("button", { type: "button", className: "gene", title: names.get(genes.gene[row]) ?? "" }, genes.gene[row]);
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
  return [
    { title: "Rank", ...shown(genes.rank, whole) },
    { title: "Gene", values: genes.gene, cell: symbol },
    { title: "Score", ...shown(genes.score, (value) => figures(value, digits)), largestFirst: true },
    { title: "Patients altered", values: genes.altered_patients, cell: altered, numeric: true, largestFirst: true },
    { title: "Expected", ...shown(genes.expected_patients, expectation), largestFirst: true },
    { title: "q", ...shown(genes.q_value, qValue) },
    { title: "Status", values: (genes.role || notes.some(Boolean)) && notes, cell: (row) => tagsOf(genes, row), largestFirst: true },
  ].filter((column) => column.values);
}

function filtersOf({ genes }) {
  return [
    genes.seed.includes(true) && ["Not seeds", (row) => !genes.seed[row]],
    genes.rare?.includes(true) && ["Rarely altered", (row) => genes.rare[row]],
    genes.listed && ["In the benchmark", (row) => genes.listed[row]],
  ].filter(Boolean);
}

/** Every ranked gene, a page at a time. */
class RankingTable {
  constructor(panel, cohort, select) {
    Object.assign(this, { panel, cohort, select, columns: columnsOf(cohort), page: 0, direction: 1 });
    this.sortedBy = this.columns[0];
    this.search = panel.querySelector("input");
    this.search.oninput = () => {
      this.refresh();
      if (this.search.value && this.rows.length) select(cohort.genes.gene[this.rows[0]]);
    };
    this.filters = filtersOf(cohort).map(([title, keeps]) => {
      const box = element("input", { type: "checkbox", onchange: () => this.refresh() });
      panel.querySelector(".filters").append(element("label", {}, box, ` ${title}`));
      return { box, keeps };
    });
    this.headings = this.columns.map((column) => {
      const button = element("button", { type: "button", onclick: () => this.sort(column) }, column.title);
      return element("th", { scope: "col", className: column.numeric ? "number" : "" }, button);
    });
    panel.querySelector("thead").append(element("tr", {}, this.headings));
    this.turners = [...panel.querySelectorAll("[data-step]")];
    for (const button of this.turners) {
      button.onclick = () => this.show(this.page + Number(button.dataset.step));
    }
    this.refresh();
  }

  sort(column) {
    this.direction = column === this.sortedBy ? -this.direction : column.largestFirst ? -1 : 1;
    this.sortedBy = column;
    this.refresh();
  }

  /** The genes that the search names in full, then those whose symbol or name contains it. */
  refresh() {
    const { genes, names } = this.cohort;
    const typed = this.search.value.trim().toLowerCase();
    const listed = new Set([typed, ...typed.split(/[\s,;]+/)]);
    const named = (row) => listed.has(genes.gene[row].toLowerCase());
    const mentioned = (row) =>
      `${genes.gene[row]}\n${names.get(genes.gene[row]) ?? ""}`.toLowerCase().includes(typed);
    const checked = this.filters.filter(({ box }) => box.checked);
    const { values } = this.sortedBy;
    const order = (one, other) =>
      (values[one] === null) - (values[other] === null) ||
      this.direction * ((values[one] > values[other]) - (values[one] < values[other])) ||
      (values === genes.score || values === genes.rank ? this.tieOrder(one, other) : one - other);
    const rows = [...genes.gene.keys()].filter((row) => checked.every(({ keeps }) => keeps(row))).sort(order);
    this.rows = typed ? [...rows.filter(named), ...rows.filter((row) => !named(row) && mentioned(row))] : rows;
    this.headings.forEach((heading, place) => {
      const direction = this.direction > 0 ? "ascending" : "descending";
      heading.ariaSort = this.columns[place] === this.sortedBy ? direction : null;
    });
    this.show(0);
  }

  /** Scores that look alike once rounded still follow their ranks. */
  tieOrder(one, other) {
    return (this.sortedBy.largestFirst ? -1 : 1) * this.direction * (one - other);
  }

  show(page) {
    this.page = page;
    const first = page * PAGE_ROWS;
    this.visible = this.rows.slice(first, first + PAGE_ROWS);
    const lines = this.visible.map((row) =>
      element(
        "tr",
        { onclick: () => this.select(this.cohort.genes.gene[row], this.panel) },
        this.columns.map((column) => element("td", { className: column.numeric ? "number" : "" }, column.cell(row))),
      ),
    );
    this.panel.querySelector("tbody").replaceChildren(...lines);
    this.panel.querySelector("[role=status]").textContent = lines.length
      ? `${whole(first + 1)}–${whole(first + lines.length)} of ${whole(this.rows.length)} genes`
      : `No gene that ${this.cohort.rankings[0].label} ranks matches.`;
    this.turners[0].disabled = page === 0;
    this.turners[1].disabled = first + PAGE_ROWS >= this.rows.length;
    this.highlight(this.selected);
  }

  highlight(row) {
    this.selected = row;
    this.panel.querySelectorAll("tbody tr").forEach((line, place) => {
      line.ariaCurrent = this.visible[place] === row ? "true" : null;
    });
  }
}
