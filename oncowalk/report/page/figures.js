const LETTER_PIXELS = 8;
const MARGIN_PIXELS = 150;
const SAVED_PIXELS = 700;
const GENE_COLUMNS = ["gene", "source", "target"];
const KEY_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/**
 * A figure that Vega draws, in the `.figure` holder of a `panel` from pieces.html.
 *
 * The holder names one of page/figures/, which is drawn from `tables` as wide as there is room.
 * A whole `spec` is drawn at its own size instead, and then `genes` are those that it names.
 * `about` is the cohort, for a saved figure's title. `onPick` gets a datum with a `gene`.
 */
export class Figure {
  constructor(holder, { tables = {}, spec, genes, about, onPick } = {}) {
    Object.assign(this, { holder, tables, about, onPick, fixed: Boolean(spec), panel: holder.closest("figure") });
    this.spec = spec ?? SPECS[holder.dataset.figure.split(" ")[0]];
    this.genes = new Set(genes ?? Object.values(tables).flatMap((table) => table.gene ?? []));
    const saver = (format) => button({ title: "Save this figure", onclick: () => this.save(format) }, format.toUpperCase());
    this.savers = span("save", saver("svg"), saver("png"));
    this.panel.querySelector("figcaption").after(this.savers);
    holder.onclick = (event) => this.pick(event.target);
    holder.onkeydown = (event) => this.press(event);
  }

  get title() {
    return this.panel.querySelector("h3").textContent;
  }

  /** From the next `draw`, only the genes that `keeps` accepts, or if none, `otherwise`. A saved figure gets the `subtitle`. */
  cut(keeps, otherwise, subtitle) {
    if (!this.fixed && this.genes.size) Object.assign(this, { keeps, otherwise, subtitle, width: null });
  }

  /** Text keeps its size: where there is less room than the holder's `data-least`, it scrolls. */
  draw(room = this.holder.clientWidth) {
    const width = this.fixed ? 1 : Math.max(room, Number(this.holder.dataset.least));
    if (room && width !== this.width) {
      this.width = width;
      this.drawing = Promise.resolve(this.drawing).then(() => this.render(width));
    }
    return this.drawing;
  }

  async render(width) {
    this.drawn?.finalize();
    this.drawn = null;
    this.savers.hidden = Boolean(this.keeps) && ![...this.genes].some(this.keeps);
    if (this.savers.hidden) return this.holder.replaceChildren(element("p", { className: "absent" }, this.otherwise));
    this.holder.style.minHeight = `${this.holder.offsetHeight}px`; // The page must not jump meanwhile.
    const { title, ...untitled } = this.fitted(width);
    this.drawn = await this.embed(this.holder, untitled);
    this.holder.style.minHeight = "";
    this.panel.classList.toggle("overflowing", this.holder.scrollWidth > this.holder.clientWidth + 12);
    this.markGenes();
    this.highlight(this.gene);
  }

  embed(holder, spec) {
    const kept = (row) => !this.keeps || GENE_COLUMNS.every((name) => !(name in row) || this.keeps(row[name]));
    const filled = (data) =>
      Object.hasOwn(this.tables, data.name) ? { ...data, values: rowsOf(this.tables[data.name]).filter(kept) } : data;
    return vegaEmbed(holder, spec, {
      actions: false,
      ast: true, // Interpret expressions, since the page's policy forbids eval.
      config: THEME,
      patch: (compiled) => ({ ...compiled, data: (compiled.data ?? []).map(filled) }),
      renderer: "svg",
    });
  }

  /** The specification at this width; column headings tilt when they would run together. */
  fitted(width) {
    if (this.fixed) return { ...structuredClone(this.spec), autosize: "pad" };
    const spec = { ...structuredClone(this.spec), width };
    const columns = spec.encoding?.x;
    if (columns?.axis?.orient === "top") {
      const headings = [...new Set(this.tables.rows[columns.field])];
      const room = (width - MARGIN_PIXELS) / headings.length;
      columns.axis.labelAngle = headings.every((text) => text.length * LETTER_PIXELS < room) ? 0 : -45;
    }
    return spec;
  }

  /** Makes a button of each label that begins with one of the figure's genes, the first time that it does. */
  markGenes() {
    Object.assign(this.holder, { tabIndex: 0, role: "group", ariaLabel: this.title });
    this.labels = new Map();
    for (const label of this.onPick ? this.holder.querySelectorAll("text") : []) {
      const { text, opacity, mark } = label.__data__ ?? {};
      const words = String(text ?? "").trim();
      const gene = [words, words.split(/,? /)[0]].find((name) => this.genes.has(name));
      if (!gene || opacity === 0 || mark.aria === false) continue;
      label.dataset.gene = gene;
      if (this.labels.has(gene)) continue;
      this.labels.set(gene, Object.assign(label, { tabIndex: -1, role: "button", ariaLabel: gene }));
      for (let group = label; group !== this.holder; group = group.parentNode) {
        group.removeAttribute("aria-hidden");
        if (group !== label && group.role) group.role = "group";
      }
    }
    if (this.labels.size) this.holder.ariaDescription = "The arrow keys move among its genes, and Enter picks one.";
  }

  pick(target) {
    const datum = target.dataset.gene ? { gene: target.dataset.gene } : target.__data__?.datum;
    if (datum?.gene) this.onPick?.(datum, this.holder);
  }

  press(event) {
    const labels = [...(this.labels?.values() ?? [])];
    const place = labels.indexOf(event.target);
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    if (labels.length && event.key in KEY_STEPS) {
      labels.at(place < 0 ? 0 : (place + KEY_STEPS[event.key]) % labels.length).focus();
    } else if (place >= 0 && ["Enter", " "].includes(event.key)) {
      this.pick(event.target);
    } else return;
    event.preventDefault();
  }

  highlight(gene) {
    this.gene = gene;
    for (const [own, label] of this.labels ?? []) label.ariaCurrent = own === gene ? "true" : null;
    if (this.spec.signals?.some((signal) => signal.name === "selected")) {
      this.drawn?.view.signal("selected", gene ?? null).runAsync();
    }
  }

  /** Drawn afresh, under a title that says what it shows and of which cohort. */
  async save(format) {
    const spec = this.fitted(Math.max(this.width, SAVED_PIXELS));
    const title = { ...spec.title, ...(this.subtitle && { subtitle: this.subtitle }), text: present([this.title, this.about]).join(": ") };
    const drawn = await this.embed(element("div"), { ...spec, title, autosize: "pad", padding: 12 });
    download(await drawn.view.toImageURL(format, format === "png" ? 3 : 1), [this.about, this.title], format);
    drawn.finalize();
  }
}
