import { Figure, element } from "./components.js";

const MOST_NODES = 400;

const columnsOf = (rows, names) => Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));

/** A query's nodes and edges. Picking a node adds what is around it. */
export class Graph {
  constructor(holder, spec, found) {
    this.nodes = new Map();
    this.edges = new Map();
    this.status = element("p", { className: "note", role: "status" });
    holder.after(this.status);
    const onPick = ({ gene }) => this.expand([...this.nodes.values()].find((node) => node.gene === gene));
    this.figure = Object.assign(new Figure(holder, { onPick }), { spec });
    this.add(found);
  }

  /** A `Figure` makes buttons of what it knows as `gene`, so that holds each node's distinct caption. */
  add({ nodes, edges }, beside) {
    const captions = this.figure.genes;
    for (const node of nodes.filter(({ id }) => !this.nodes.has(id))) {
      const caption = node.caption.trim() || node.label || "node";
      const gene = captions.has(caption) ? `${caption} #${this.nodes.size}` : caption;
      const angle = 2.4 * this.nodes.size;
      captions.add(gene);
      this.nodes.set(node.id, { ...node, gene, x: beside && beside.x + 40 * Math.cos(angle), y: beside && beside.y + 40 * Math.sin(angle) });
    }
    for (const edge of edges) this.edges.set(edge.id, { type: edge.type, source: edge.start, target: edge.end });
    this.figure.tables = {
      nodes: columnsOf([...this.nodes.values()], ["id", "label", "gene", "x", "y"]),
      edges: columnsOf([...this.edges.values()], ["type", "source", "target"]),
    };
    this.figure.width = null;
    this.status.textContent = `${this.nodes.size} nodes and ${this.edges.size} edges.`;
  }

  draw() {
    return this.figure.draw();
  }

  async expand(node) {
    if (this.nodes.size >= MOST_NODES) return (this.status.textContent = "That is as many nodes as can be drawn; narrow the query.");
    const response = await fetch(`/api/nodes/${encodeURIComponent(node.id)}`);
    const answer = await response.json();
    if (!response.ok) return (this.status.textContent = answer.error);
    await this.figure.drawing;
    for (const { id, x, y } of this.figure.drawn.view.data("laid")) Object.assign(this.nodes.get(id) ?? {}, { x, y });
    this.add(answer.about.graph, node);
    this.figure.gene = node.gene;
    await this.draw();
    this.figure.labels.get(node.gene)?.focus({ preventScroll: true });
  }
}
