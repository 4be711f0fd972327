// The tree of a graph's frames, and which of them are open.

/** @import {Edge, Graph} from "./data.js" */
import { plain } from "./dom.js";

/** A frame with more children gets frames of its own for runs of them. */
const mostChildren = 120;
const runLength = 40;

/** A node or a frame. Its position is that of its centre and top, within its parent. */
export class Item {
  /** @type {Item | null} */ parent = null;
  /** @type {Item[]} */ children = [];
  open = false;
  depth = 0;
  count = 0; // of the nodes in it
  x = 0;
  y = 0;
  width = 0;
  height = 0;

  /**
   * @param {string} label
   * @param {number} style
   * @param {number} node its index in the graph, or -1 for a frame
   */
  constructor(label, style = 0, node = -1) {
    this.label = label;
    this.style = style;
    this.node = node;
  }

  /** @param {Item} child */
  add(child) {
    child.parent = this;
    this.children.push(child);
  }

  /** The outermost folded frame around it, or else itself. */
  shownAs() {
    /** @type {Item} */
    let shown = this;
    for (let frame = this.parent; frame; frame = frame.parent) if (!frame.open) shown = frame;
    return shown;
  }
}

/** @typedef {{from: Item, to: Item, edge: Edge}} Link An edge between items that are shown. */

export class FrameTree {
  root = new Item("");
  /** @type {Item[]} Parents come before their children. */
  items = [this.root];

  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    const frames = graph.frames.map((frame) => new Item(frame.label, frame.style));
    this.nodes = graph.nodes.map((node, i) => {
      const leaf = new Item(plain(node.lines[0] ?? "").split(" ")[0], node.style, i);
      // A frame takes the place of its first node, so that children keep the graph's order.
      let item = leaf;
      for (let at = node.frame; item !== this.root && !item.parent; at = graph.frames[at]?.parent) {
        const parent = frames[at] ?? this.root;
        parent.add(item);
        item = parent;
      }
      return leaf;
    });
    for (const item of this.items) {
      while (item.children.length > mostChildren) groupRuns(item);
      for (const child of item.children) {
        child.depth = item.depth + 1;
        this.items.push(child);
      }
    }
    for (const item of this.items.toReversed()) {
      item.count = item.node >= 0 ? 1 : item.children.reduce((sum, child) => sum + child.count, 0);
    }
  }

  /** @param {number} budget Opens frames, the outer ones first, while no more than so many items show. */
  openUpTo(budget) {
    let shown = 0;
    for (const item of this.items) {
      const fits = item.parent?.open && shown + item.children.length <= budget;
      item.open = item.node < 0 && (item === this.root || Boolean(fits));
      if (item.open) shown += item.children.length;
    }
  }

  /** Folds the frames that hold only round nodes, which are values and do nothing. */
  foldConstants() {
    for (const frame of this.items.slice(1)) {
      if (frame.children.every((child) => this.graph.nodes[child.node]?.round)) frame.open = false;
    }
  }

  /** The edges between the items that show. Of those that a folded frame shares, one stands for all. */
  links() {
    const shown = this.nodes.map((node) => node.shownAs());
    /** @type {Map<Item, Map<Item, Link>>} */
    const links = new Map(shown.map((item) => [item, new Map()]));
    this.graph.nodes.forEach((node, i) => {
      for (const edge of node.edges) {
        const [from, to] = [shown[i], shown[edge.to]];
        const known = links.get(from)?.get(to);
        const isInside = from === to && from.node < 0;
        if (isInside || (known && prominence(known.edge) >= prominence(edge))) continue;
        links.get(from)?.set(to, { from, to, edge: from.node < 0 ? { ...edge, label: "" } : edge });
      }
    });
    return [...links.values()].flatMap((byTarget) => [...byTarget.values()]);
  }
}

/** The strokes of package doc, in its order. */
const strokes = ["solid", "dashed", "dotted", "bold", "hidden"];

/** @param {Edge} edge */
export function strokeOf(edge) {
  return strokes[edge.stroke ?? 0];
}

/** @param {Edge} edge */
function prominence(edge) {
  return { hidden: -1, bold: 1 }[strokeOf(edge)] ?? 0;
}

/** @param {Item} frame */
function groupRuns(frame) {
  const children = frame.children;
  frame.children = [];
  for (let i = 0; i < children.length; i += runLength) {
    const run = children.slice(i, i + runLength);
    const group = new Item(`${run[0].label.split(" … ")[0]} … ${run[run.length - 1].label.split(" … ").at(-1)}`);
    for (const child of run) group.add(child);
    frame.add(group);
  }
}
