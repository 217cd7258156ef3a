const shared = await unpacked(document.getElementById("shared"));
const names = new Map(shared.names.gene.map((gene, row) => [gene, shared.names.name[row]]));
const articles = [...document.querySelectorAll(".view")];
const opened = new Map();

/** One tab, which is unpacked and drawn when it is first shown. */
class View {
  constructor(article, payload) {
    this.article = article;
    this.figures = [...article.querySelectorAll(".figure")].map(
      (holder) =>
        new Figure(holder, {
          tables: payload.figures[holder.dataset.figure],
          about: payload.name,
          onPick: (datum) => this.pick(datum, holder),
        }),
    );
    if (!payload.genes) return;
    const rowOf = new Map(payload.genes.gene.map((gene, row) => [gene, row]));
    this.cohort = { ...payload, names, rowOf };
    const select = (gene, from) => this.select(gene, from);
    this.table = new RankingTable(article.querySelector(".ranking"), this.cohort, select);
    for (const section of article.querySelectorAll("section")) {
      const title = section.querySelector("h2").textContent;
      article.querySelector(".contents").append(element("a", { href: `#${section.id}` }, title));
    }
    if (rowOf.size) this.select(payload.genes.gene[0]);
  }

  /** A click in a figure; in the comparison, it leads to the gene in that cohort. */
  async pick({ gene, column = 0, cohort }, holder) {
    if (this.cohort) return this.select(gene, holder);
    if (articles.length === 1) return location.assign(cohort ? pageOf("cohort", cohort) : pageOf("gene", gene));
    const article = articles[column + 1];
    history.pushState(null, "", `#${article.id}`);
    (await show(article)).select(gene, article);
  }

  /** Explain a gene, and bring into sight the card nearest to `from`. */
  select(gene, from) {
    const row = this.cohort.rowOf.get(gene);
    const cards = this.article.querySelectorAll(".card");
    for (const holder of cards) {
      holder.replaceChildren(...card(this.cohort, row, (other) => this.select(other)));
    }
    this.table.highlight(row);
    for (const figure of this.figures) figure.highlight(from || this.chosen ? gene : null);
    this.chosen = true;
    if (!from) return;
    const nearest = from.closest(".beside")?.querySelector(".card") ?? cards[0];
    const { top, bottom } = nearest.getBoundingClientRect();
    if (top > innerHeight / 2 || bottom < innerHeight / 2) nearest.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const drawAll = async () => {
      for (const figure of this.figures) await figure.draw();
    };
    return (this.drawing = Promise.resolve(this.drawing).then(drawAll));
  }
}

async function show(article) {
  for (const other of articles) other.hidden = other !== article;
  for (const tab of document.querySelectorAll(".tabs a")) {
    tab.ariaCurrent = tab.hash === `#${article.id}` ? "page" : null;
  }
  if (!opened.has(article)) {
    const payload = unpacked(article.querySelector(".payload"));
    opened.set(article, payload.then((data) => new View(article, data)));
  }
  const view = await opened.get(article);
  await view.draw();
  article.dataset.ready = "true";
  return view;
}

async function followAddress() {
  const target = document.getElementById(location.hash.slice(1));
  const article = target?.closest(".view") ?? articles[0];
  if (target === article || !target) scrollTo(0, 0);
  await show(article);
  if (target && target !== article) target.scrollIntoView();
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => show(articles.find((article) => !article.hidden)), 150);
});
addEventListener("hashchange", followAddress);
await followAddress();
