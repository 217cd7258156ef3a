// Fills a page's tables and figures from its payload. The address holds each table's sort and page.

import { Figure, Table, callTag, element, figures, joined, pageOf, percent, plainColumns, probability, span, unpacked } from "./components.js";
import { Graph } from "./graph.js";

const LISTED = 12;
const GENES = /^(gene\d?|genes|partner|other|seed|best_genes?|likely_drivers|g\.symbol)$/;
const COHORTS = /^(cohorts?|driver_in)$/;
const { about, tables, figures: drawn } = await unpacked(document.getElementById("payload"));

const link = (href, text, className = "") => element("a", { href, className }, text);
const geneLink = (gene) => link(pageOf("gene", gene), gene, "gene");
const cohortLink = (name) => {
  const place = about.gene ? `#${new URLSearchParams({ gene: about.gene })}` : "";
  return link(pageOf("cohort", name.replace(/ \(stale\)$/, "")) + place, name);
};

/** A list, a map, a node or an edge as text. */
function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (value?._labels) return `(:${value._labels.join(":")} ${Object.values(value)[1] ?? ""})`;
  if (value?._type) return `[:${value._type}]`;
  return typeof value === "object" && value ? JSON.stringify(value) : figures(value);
}

function listed(values, one) {
  const more = values.length > LISTED && span("faint", ` and ${values.length - LISTED} more`);
  return [joined(values.slice(0, LISTED).map(one), ", "), more];
}

/** How to show one of a column's names, or null for plain text. */
function linker(table, name, key) {
  if (GENES.test(key)) return geneLink;
  if (COHORTS.test(key) && name !== "atlas") return (text) => text && cohortLink(text);
  if (key === "call") return (text) => (/^(driver|candidate)$/.test(text) ? callTag(text) : text);
  if (key === "ranking") return (text) => span("tag stale", text);
  if (key !== "patient" || !(table.cohort || about.cohort)) return null;
  return (id, row) => link(`${pageOf("cohort", table.cohort?.[row] ?? about.cohort)}/patients/${encodeURIComponent(id)}`, id);
}

function columnsOf(table, name) {
  const idle = ({ key, values }) => name !== "rows" && values.every((value) => value?.length === 0 || (key === "stale" && !value));
  return plainColumns(table).filter((column) => !idle(column)).map((column) => {
    const named = linker(table, name, column.key);
    const cell = (row) => {
      const value = column.values[row];
      const one = (item) => (named && typeof item === "string" ? named(item, row) : written(item));
      if (Array.isArray(value)) return listed(value, one);
      if (typeof value === "string" || (typeof value === "object" && value)) return one(value);
      if (column.key === "stale") return value && span("tag stale", "stale");
      if (column.key === "method" && value === null) return span("tag", "not ranked");
      if (typeof value === "number" && column.key === "probability") return probability(value);
      if (typeof value === "number" && column.key === "frequency") return percent(value);
      if (typeof value === "number" && name === "evidence" && !column.key.startsWith("dnds")) return value.toFixed(1).replace(/^-(0\.0)$/, "$1").replace("-", "−");
      return column.cell(row);
    };
    const long = column.prose || column.values.some((value) => Array.isArray(value) && value.length > 3);
    const title = column.title.replace("dnds", "dN/dS").replace("tumor", "tumour");
    return { ...column, title: name === "rows" ? column.key : title, cell, prose: long, largestFirst: column.numeric && !/rank|_value$/.test(column.key) };
  });
}

const state = () => new URLSearchParams(location.hash.slice(1));

const followers = [...document.querySelectorAll("[data-table]")].map((holder) => {
  const { table: name, unit, rows } = holder.dataset;
  const onChange = (chosen) => {
    const next = state();
    for (const [key, value] of Object.entries(chosen)) next.set(`${name}.${key}`, value);
    history.pushState(null, "", `#${next}`);
    follow();
  };
  const data = tables[name];
  const table = new Table(holder, { data, columns: columnsOf(data, name), name: `${about.title} ${name}`, unit, pageRows: Number(rows), onChange });
  const follow = () => table.show({ sort: state().get(`${name}.sort`) ?? "", page: Number(state().get(`${name}.page`)) });
  follow();
  return follow;
});
addEventListener("hashchange", () => followers.forEach((follow) => follow()));

const specOf = async (name) => (await fetch(new URL(`${name}.json`, import.meta.url))).json();

async function figureIn(holder) {
  const name = holder.dataset.figure;
  if (name === "graph") return new Graph(holder, await specOf(name), about.graph);
  if (name === "lollipop") return new Figure(holder, { tables: drawn.lollipop, about: about.cohort ?? "all cohorts" });
  const figure = new Figure(holder, { tables: { cohorts: tables.cohorts }, about: about.gene });
  return Object.assign(figure, { spec: await specOf(name) });
}

const pictures = await Promise.all([...document.querySelectorAll("[data-figure]")].map(figureIn));
const draw = () => Promise.all(pictures.map((picture) => picture.draw()));
let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(draw, 150);
});
document.querySelector(".editor textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});
await draw();
document.body.dataset.ready = "true";
