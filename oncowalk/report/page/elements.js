// The scripts in this folder are joined into one module. Text reaches the page only through
// `element`, as text nodes, so no name is ever parsed as markup.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

export const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
export const span = (className, ...children) => element("span", { className }, children);
export const button = (properties, ...children) => element("button", { type: "button", ...properties }, children);
export const joined = (items, between) => items.map((item, place) => [place > 0 && between, item]);

/** The host's page for a "gene" or a "cohort", if there is one. */
export function pageOf(kind, name) {
  const pattern = document.body.dataset[`${kind}Page`];
  return pattern ? pattern.replace("{}", encodeURIComponent(name)) : null;
}

/** Hand the reader a file, named by some words. */
export function download(href, words, extension) {
  const stem = present(words).join(" ").match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "oncowalk";
  element("a", { href, download: `${stem}.${extension}` }).click();
}

/** What a script element holds, gzipped and in base64, as a Response. */
function inflated(script) {
  const text = atob(script.textContent);
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

export const unpacked = (script) => inflated(script).json();

/** A table's columns as a list of objects. */
export function rowsOf(table) {
  const columns = Object.entries(table ?? {});
  return (columns[0]?.[1] ?? []).map((_, row) =>
    Object.fromEntries(columns.map(([name, values]) => [name, values[row]])),
  );
}

export const whole = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(share) {
  if (share > 0 && share < 0.0005) return "< 0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

export function figures(value, minimumSignificantDigits = 1) {
  if (value === null) return "";
  if (typeof value !== "number") return String(value);
  if (value !== 0 && Math.abs(value) < 0.001) return value.toExponential(1);
  if (Math.abs(value) >= 1e4) return value < 1e12 ? whole(Math.round(value)) : value.toExponential(1);
  return value.toLocaleString("en", { minimumSignificantDigits, maximumSignificantDigits: 4 });
}

export const expectation = (value) => (value === null ? "" : value.toFixed(value < 0.095 ? 2 : 1));
export const qValue = (value) => (value === 0 ? "< 1e-300" : figures(value && +value.toPrecision(2)));
export const probability = (value) => (value > 0.99 ? "> 0.99" : value < 0.01 ? "< 0.01" : value.toFixed(2));

/** An estimate with its interval, if it has one. */
export const estimate = (value, low, high) => [
  figures(value),
  low !== null && high !== null && span("faint", ` (${figures(low)}${low < 0 ? " to " : "–"}${figures(high)})`),
];

export function tagsOf(genes, row) {
  return span(
    "tags",
    genes.seed?.[row] && span("tag seed", "seed"),
    genes.listed?.[row] && span("tag listed", "benchmark"),
    genes.role?.[row] && span("tag", genes.role[row]),
  );
}

export const callTag = (call) => call && span(`tag ${call}`, call);
