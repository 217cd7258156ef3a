// The address holds the whole state: #cohort=BRCA&gene=TP53&search=…&call=…&only=…&sort=…&page=…&section=…

const STATE_KEYS = ["cohort", "gene", "search", "call", "only", "sort", "page", "section"];
const PRINTED_PIXELS = 660;
const articles = [...document.querySelectorAll(".view")];
const opened = new Map();
let current = null;
let typing = false;

function addressOf(state) {
  return `#${new URLSearchParams(STATE_KEYS.filter((key) => state[key]).map((key) => [key, state[key]]))}`;
}

/** The id of a tab or a section is an address too, as it must be without this script. */
function addressed() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { cohort: target.closest(".view")?.dataset.cohort, section: target.dataset.section };
}

/** Move to a state. Back undoes each move, but takes the letters of one search together. */
function go(state) {
  const searching = (state.search ?? "") !== (addressed().search ?? "");
  const address = addressOf(state);
  if (address !== location.hash) history[searching && typing ? "replaceState" : "pushState"](null, "", address);
  typing = searching;
  return follow();
}

async function follow() {
  const address = location.hash;
  const wanted = addressed();
  const named = articles.find(({ dataset }) => dataset.cohort?.toLowerCase() === wanted.cohort?.toLowerCase());
  const lost = Boolean(wanted.cohort) && !named;
  const [article, state] = [named ?? articles[0], lost ? {} : wanted];
  Object.assign(document.getElementById("lost"), { hidden: !lost, textContent: lost ? `This report has no cohort ${wanted.cohort}.` : "" });
  for (const other of articles) other.hidden = other !== article;
  document.querySelectorAll(".tabs a[data-view]").forEach((tab) => {
    tab.ariaCurrent = tab.dataset.view === article.id ? "page" : null;
  });
  delete article.dataset.ready;
  if (!opened.has(article)) {
    opened.set(article, unpacked(article.querySelector(".payload")).then((data) => new View(article, data, geneNames)));
  }
  const view = await opened.get(article);
  if (address !== location.hash) return;
  const arriving = view !== current;
  current = view;
  view.show(state);
  if (arriving) scrollTo(0, 0);
  await view.draw();
  if (address !== location.hash) return;
  const section = state.section ?? (arriving && (state.gene || state.search) && "ranking");
  [...article.querySelectorAll("section")].find(({ dataset }) => dataset.section === section)?.scrollIntoView();
  article.dataset.ready = "true";
}

/** A file holds Vega packed. The page's policy knows the script by its hash. */
async function loadVega(holder) {
  const loaded = new Promise((resolve) => addEventListener("vega", resolve));
  document.head.append(element("script", { type: "module", text: await inflated(holder).text() }));
  await loaded;
}

const packedVega = document.getElementById("vega");
const [shared] = await Promise.all([unpacked(document.getElementById("shared")), packedVega && loadVega(packedVega)]);
const geneNames = new GeneNames(shared.names);

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => current?.draw(), 150);
});
addEventListener("beforeprint", () => {
  for (const closed of document.querySelectorAll("details:not([open])")) Object.assign(closed, { open: true }).dataset.printed = "";
  current?.draw(PRINTED_PIXELS);
});
addEventListener("afterprint", () => {
  for (const printed of document.querySelectorAll("[data-printed]")) delete Object.assign(printed, { open: false }).dataset.printed;
  current?.draw();
});
addEventListener("hashchange", () => {
  typing = false;
  follow();
});
await follow();
