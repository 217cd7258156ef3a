const ANALYSIS_ROWS = 10;

/** One tab, which is unpacked when it is first shown. It shows a state, and asks `go` for a new one. */
class View {
  constructor(article, payload, names) {
    Object.assign(this, { article, cohort: null, state: {} });
    const all = (selector) => [...article.querySelectorAll(selector)];
    const analysisOf = (part) => payload.analyses?.[part.closest("[data-analysis]")?.dataset.analysis];
    this.figures = all(".figure").map((holder) => {
      const { spec, genes, subject } = analysisOf(holder) ?? { subject: payload.subject };
      const tables = payload.figures[holder.dataset.figure];
      return new Figure(holder, { tables, spec, genes, about: subject, onPick: (datum) => this.pickDatum(datum, holder) });
    });
    if (!payload.genes) return;
    for (const holder of all("[data-analysis] .rows")) {
      const { table, subject, name } = analysisOf(holder);
      new Table(holder, { data: table, name: [subject, name], pageRows: ANALYSIS_ROWS }).show();
    }
    this.cohort = { ...payload, names, rowOf: new Map(payload.genes.gene.map((gene, row) => [gene, row])) };
    this.lollipop = this.figures.find(({ spec }) => spec === SPECS.lollipop);
    this.cards = all(".card");
    const change = (changes) => go({ ...this.state, ...changes });
    this.ranking = new Ranking(article.querySelector(".ranking"), this.cohort, change, (gene, from) => this.pick(gene, from));
    this.cutter = article.querySelector(".contents select");
    if (this.cutter) this.cutter.onchange = () => change({ call: this.cutter.value, page: "" });
    for (const named of all(".lede .gene")) named.onclick = () => this.pick(named.textContent, named);
    this.links = all("section").map((section) => [section, element("a", {}, section.querySelector("h2").textContent.split(" ")[0])]);
    article.querySelector(".contents nav").append(...this.links.map(([, link]) => link));
  }

  show({ section, ...state }) {
    if (!this.cohort) return;
    const { genes, rowOf } = this.cohort;
    const [calls, noun] = (genes.call && CUTS.get(state.call)) ?? [];
    const isCalled = (row) => !calls || calls.includes(genes.call[row]);
    if (state.call !== this.state.call) {
      const keeps = calls && ((gene) => isCalled(rowOf.get(gene)));
      const texts = calls ? [`None of its genes is ${noun}.`, `${this.cutter.querySelector(`[value=${state.call}]`).text} only`] : [];
      for (const figure of this.figures) if (figure !== this.lollipop) figure.cut(keeps, ...texts);
    }
    this.state = { ...state, cohort: this.article.dataset.cohort };
    if (this.cutter) this.cutter.value = calls ? state.call : "";
    for (const [own, link] of this.links) link.href = addressOf({ ...this.state, section: own.dataset.section });
    const best = this.ranking.show(state, isCalled);
    const { row, problem, text } = state.gene ? lookedUp(this.cohort, state.gene) : { row: best };
    this.explain(row, problem ? `${problem}: ${text}.` : "No gene is chosen.");
    for (const figure of this.figures) figure.highlight(state.gene || state.search ? genes.gene[row] : null);
  }

  /** Fill the cards and the lollipop for a row of the ranking; with none, they say `otherwise`. */
  explain(row, otherwise) {
    this.ranking.table.highlight(row);
    if (row !== undefined && row === this.explained) return;
    this.explained = row;
    for (const holder of this.cards) {
      const content = row === undefined ? [element("p", { className: "absent" }, otherwise)] : card(this.cohort, row, (gene) => this.pick(gene));
      holder.replaceChildren(...content);
    }
    if (!this.lollipop) return;
    const gene = this.cohort.genes.gene[row];
    this.lollipop.panel.hidden = !gene;
    this.lollipop.panel.querySelector("h3").textContent = `Variants along ${gene}`;
    this.lollipop.cut((other) => other === gene, "This is drawn for top and called genes that have variants at known residues.");
  }

  /** A click in a figure; in the comparison, it leads to the gene in a cohort. */
  pickDatum({ gene, cohort }, holder) {
    if (this.cohort) return holder === this.lollipop?.holder || this.pick(gene, holder);
    const cells = rowsOf(this.figures[0].tables.rows);
    const place = cohort ?? cells.find((cell) => cell.gene === gene).cohort;
    const page = pageOf("cohort", place);
    if (!page) return go({ cohort: place, gene });
    location.assign((!cohort && pageOf("gene", gene)) || page + addressOf({ gene }));
  }

  /** Explain a gene, and bring into sight the card nearest to `from`. */
  async pick(gene, from) {
    await go({ ...this.state, gene });
    const nearest = from && (from.closest(".beside")?.querySelector(".card") ?? this.cards[0]);
    const { top, bottom } = nearest?.getBoundingClientRect() ?? {};
    if (top > innerHeight / 2 || bottom < innerHeight / 2) nearest.scrollIntoView({ block: "nearest" });
  }

  async draw(room) {
    for (const figure of this.figures) await figure.draw(room);
  }
}
