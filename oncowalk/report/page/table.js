const PROSE_LETTERS = 24;
/** Text that a spreadsheet would take for a formula, a date or a number. */
const MISREAD = /^[\s=+\-@]|^[\d.,:/eE%\- ]+$|^(jan|feb|mar|march|apr|april|may|jun|jul|aug|sep|sept|oct|nov|dec)[- ]?\d\d?$/i;

/** A cell of a saved table; an apostrophe keeps text as text. */
function savedCell(value, separator) {
  const plain = typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "");
  const text = typeof value === "string" && MISREAD.test(plain) ? `'${plain}` : plain;
  return /["\r\n;]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Columns for any table of columns. `x_low` and `x_high` stand beside `x`, as its interval. */
export function plainColumns(table) {
  const bounded = (name) => `${name}_low` in table && `${name}_high` in table;
  const isBound = (name) => /_(low|high)$/.test(name) && bounded(name.replace(/_(low|high)$/, ""));
  const text = (name, value) => {
    if (typeof value === "boolean") return value ? "yes" : "no";
    return /(^|_)[pq]_value$/.test(name) && value !== null ? qValue(value) : figures(value);
  };
  return Object.entries(table)
    .filter(([name, values]) => !isBound(name) && (!values.length || values.some((value) => value !== null && value !== "")))
    .map(([name, values]) => ({
      key: name,
      title: name.replaceAll("_", " "),
      values,
      numeric: values.some((value) => typeof value === "number"),
      prose: values.some((value) => value?.length > PROSE_LETTERS),
      cell: (row) =>
        bounded(name) && values[row] !== null
          ? estimate(values[row], table[`${name}_low`][row], table[`${name}_high`][row])
          : text(name, values[row]),
    }));
}

/**
 * A table that sorts, turns its pages, and can be copied or saved. It fills `holder`.
 *
 * `data` is an object of columns, which is what is saved, under a name made of the words `name`.
 * Each of `columns` has a `key`, a `title`, the `values` to sort by and `cell(row)`, and may be
 * `numeric` or sort `largestFirst`. `onChange({ sort, page })` hears of the reader's choices; by
 * default the table shows them itself. `onRow(row)` hears of a click.
 */
export class Table {
  constructor(holder, { data, columns = plainColumns(data), name, unit = "row", pageRows = 20, onChange, onRow }) {
    Object.assign(this, { data, columns, name, unit, pageRows, onRow });
    const change = onChange ?? ((chosen) => this.show({ ...this.shown, ...chosen }));
    this.headings = columns.map((column) => {
      const onclick = () => change({ sort: this.nextSort(column), page: 1 });
      return element("th", { scope: "col", className: column.numeric ? "number" : "" }, button({ onclick }, column.title));
    });
    const turner = (step, title) => button({ onclick: () => change({ page: this.shown.page + step }) }, title);
    this.turners = [turner(-1, "Previous"), turner(1, "Next")];
    this.savers = [
      button({ title: "Copy every page, for a spreadsheet", onclick: () => this.copy() }, "Copy"),
      button({ title: "Save every page", onclick: () => this.save() }, "Save CSV"),
    ];
    this.body = element("tbody");
    this.status = element("span", { role: "status" });
    const head = element("thead", {}, element("tr", {}, this.headings));
    holder.classList.add("table");
    holder.append(
      element("div", { className: "scroll" }, element("table", {}, head, this.body)),
      element("div", { className: "pager" }, this.status, this.savers, this.turners),
    );
  }

  /** A column's key, after a minus sign for the largest first. */
  nextSort({ key, largestFirst }) {
    const [first, second] = largestFirst ? [`-${key}`, key] : [key, `-${key}`];
    return this.shown.sort === first ? second : first;
  }

  /** Show these `rows` (by default all), sorted, at a `page` counted from 1. Those that `lead` come first. */
  show({ rows = [...(this.columns[0]?.values ?? []).keys()], sort = "", page = 1, leads = () => false } = {}) {
    const direction = sort.startsWith("-") ? -1 : 1;
    const sorted = this.columns.find(({ key }) => key === sort.replace(/^-/, ""));
    const values = sorted?.values;
    const order = (one, other) =>
      (values[one] === null) - (values[other] === null) ||
      direction * ((values[one] > values[other]) - (values[one] < values[other])) ||
      (sorted.ties ?? 0) * direction * (one - other);
    const ordered = sorted ? [...rows].sort(order) : rows;
    this.rows = [...ordered.filter(leads), ...ordered.filter((row) => !leads(row))];
    const pages = Math.ceil(rows.length / this.pageRows);
    this.shown = { rows, sort, leads, page: Math.max(Math.min(Math.floor(page) || 1, pages), 1) };
    this.headings.forEach((heading, place) => {
      heading.ariaSort = this.columns[place] !== sorted ? null : direction > 0 ? "ascending" : "descending";
    });
    const first = (this.shown.page - 1) * this.pageRows;
    this.fill(this.rows.slice(first, first + this.pageRows));
    this.status.textContent = rows.length
      ? `${whole(first + 1)}–${whole(first + this.visible.length)} of ${counted(rows.length, this.unit)}`
      : `No ${this.unit} to show.`;
    this.turners[0].disabled = this.shown.page === 1;
    this.turners[1].disabled = this.shown.page >= pages;
    for (const saver of this.savers) saver.disabled = !rows.length;
    return this;
  }

  /** Rows that stay are not made again, so that the keyboard keeps its place. */
  fill(visible) {
    if (String(visible) === String(this.visible)) return;
    this.visible = visible;
    const sort = ({ numeric, prose }) => (numeric ? "number" : prose ? "prose" : "");
    const cells = (row) => this.columns.map((column) => element("td", { className: sort(column) }, column.cell(row)));
    const line = (row) => element("tr", this.onRow && { className: "pickable", onclick: () => this.onRow(row) }, cells(row));
    this.body.replaceChildren(...visible.map(line));
  }

  highlight(row) {
    [...this.body.children].forEach((line, place) => {
      line.ariaCurrent = this.visible[place] === row ? "true" : null;
    });
  }

  text(separator) {
    const columns = Object.values(this.data);
    const lines = [Object.keys(this.data), ...this.rows.map((row) => columns.map((values) => values[row]))];
    return lines.map((cells) => `${cells.map((cell) => savedCell(cell, separator)).join(separator)}\n`).join("");
  }

  save() {
    const href = URL.createObjectURL(new Blob(["\ufeff", this.text(",")], { type: "text/csv" }));
    download(href, [this.name], "csv");
  }

  /** By the copy event, as a page that is not served over TLS has no `navigator.clipboard`. */
  copy() {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", this.text("\t"));
      event.preventDefault();
    };
    addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    removeEventListener("copy", fill);
    this.status.textContent = copied ? `Copied ${counted(this.rows.length, this.unit)}.` : "The browser refused; save it instead.";
  }
}
