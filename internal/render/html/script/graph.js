// The pane of a graph: panning, zooming, folding and the selection.

/** @import {Graph, GraphNode} from "./data.js" */
/** @import {Item, Link} from "./frames.js" */
import { drag, shape } from "./dom.js";
import { drawGraph } from "./drawing.js";
import { FrameTree, strokeOf } from "./frames.js";

/** How many items show at first, and at most when all is unfolded. */
const [usualItems, mostItems] = [60, 1500];
const leastLegibleZoom = 0.8;
const titleRoom = 90;
const toolsHeight = 40; // of the buttons that lie over the graph

/**
 * @typedef {object} GraphHost
 * @property {(node: GraphNode) => boolean} isLinked
 * @property {(node: GraphNode) => string} markOf "✗", "⚠" or ""
 * @property {(node: number, byKey: boolean) => void} choose
 */

export class GraphPane {
  /** @type {WeakMap<Graph, FrameTree>} So a graph is found folded as it was left. */
  trees = new WeakMap();
  tree = new FrameTree({ title: "", frames: [], nodes: [], tints: [] });
  /** @type {Map<Item, SVGElement>} */ shapes = new Map();
  /** @type {Map<Link, SVGElement>} */ edges = new Map();
  world = shape("g", {});
  camera = { x: 0, y: 0, zoom: 1 };
  tint = -1;
  cursor = 0;
  dragged = false;

  /**
   * @param {HTMLElement} box
   * @param {GraphHost} host
   */
  constructor(box, host) {
    this.box = box;
    this.host = host;
    box.append(shape("svg", {}, this.world));
    box.onkeydown = (event) => this.press(event);
    box.onpointerdown = (event) => {
      const { x, y } = this.camera;
      this.dragged = false;
      drag(event, (dx, dy) => {
        this.dragged ||= Math.hypot(dx, dy) > 4;
        if (this.dragged) this.moveTo(x + dx, y + dy);
      });
    };
    box.onwheel = (event) => {
      event.preventDefault();
      const { left, top } = box.getBoundingClientRect();
      const factor = 2 ** (-Math.max(Math.min(event.deltaY, 30), -30) / 100);
      if (event.ctrlKey || event.metaKey) this.zoomBy(factor, event.clientX - left, event.clientY - top);
      else this.moveTo(this.camera.x - event.deltaX, this.camera.y - event.deltaY);
    };
  }

  /**
   * @param {Graph} graph
   * @param {number} tint
   */
  show(graph, tint) {
    const isNew = graph !== this.tree.graph;
    if (!isNew && tint === this.tint) return;
    this.tree = this.trees.get(graph) ?? new FrameTree(graph);
    if (!this.trees.has(graph)) {
      this.tree.openUpTo(usualItems);
      this.tree.foldConstants();
    }
    this.trees.set(graph, this.tree);
    this.tint = tint;
    this.draw();
    if (isNew) {
      this.cursor = 0;
      this.fit(leastLegibleZoom);
    }
  }

  draw() {
    ({ shapes: this.shapes, edges: this.edges } = drawGraph(this.tree, this.tint));
    const [frames, boxes] = [shape("g", {}), shape("g", {})];
    for (const [item, group] of this.shapes) {
      (item.open ? frames : boxes).append(group);
      group.onclick = () => {
        if (this.dragged) return;
        if (item.node < 0) this.toggle(item);
        else this.host.choose(item.node, false);
      };
    }
    this.world.classList.toggle("dense", this.edges.size > 4 * this.shapes.size);
    this.world.replaceChildren(frames, ...this.edges.values(), boxes);
    this.moveTo(this.camera.x, this.camera.y);
    this.paint();
  }

  /** Marks the selection and the findings. A folded frame takes those of its nodes. */
  paint() {
    const inside = Map.groupBy(this.tree.graph.nodes, (_, i) => this.tree.nodes[i].shownAs());
    for (const [item, group] of this.shapes) {
      const nodes = inside.get(item) ?? [];
      const marks = new Set(nodes.map(this.host.markOf));
      const mark = ["✗", "⚠"].find((one) => marks.has(one)) ?? "";
      group.classList.toggle("linked", nodes.some(this.host.isLinked));
      group.dataset.mark = mark;
      /** @type {Element} */ (group.lastChild).textContent = mark;
    }
    for (const [{ from, to }, group] of this.edges) {
      group.classList.toggle("linked", [from, to].some((item) => this.shapes.get(item)?.classList.contains("linked")));
    }
  }

  /** @param {number} node one to unfold and bring into sight, or -1 */
  reveal(node) {
    if (node < 0) return this.paint();
    const item = this.tree.nodes[node];
    this.cursor = node;
    const isHidden = item.shownAs() !== item;
    for (let frame = item.parent; frame; frame = frame.parent) frame.open = true;
    if (isHidden) this.draw();
    else this.paint();
    const { x, y, zoom } = this.camera;
    const [centre, top, half] = [x + item.x * zoom, y + item.y * zoom, (item.width * zoom) / 2];
    const [width, height] = [this.box.clientWidth, this.box.clientHeight - toolsHeight];
    // It moves only in the direction that hides the box, and no further than the graph's end.
    const fitsAcross = centre > half && centre + half < width;
    const fitsDown = top > 0 && top + item.height * zoom < height;
    const down = Math.min(Math.max(height / 2.5 - item.y * zoom, height - this.tree.root.height * zoom), 0);
    this.moveTo(fitsAcross ? x : width / 2 - item.x * zoom, fitsDown ? y : down);
  }

  /** @param {Item} frame Its corner stays where it is, under the pointer. */
  toggle(frame) {
    const [left, top] = [frame.x - frame.width / 2, frame.y];
    frame.open = !frame.open;
    this.draw();
    const { x, y, zoom } = this.camera;
    this.moveTo(x + (left - frame.x + frame.width / 2) * zoom, y + (top - frame.y) * zoom);
  }

  /** @param {boolean} open */
  setAll(open) {
    this.tree.openUpTo(open ? mostItems : 0);
    this.draw();
    this.fit(leastLegibleZoom);
  }

  /** @param {number} least Below this zoom, only the start of the graph is shown. */
  fit(least = 0) {
    const [{ root }, { clientWidth: width, clientHeight: height }] = [this.tree, this.box];
    const zoom = Math.max(Math.min(width / root.width, height / root.height, 1.1), least, 0.001);
    const start = this.tree.nodes.at(0)?.shownAs().x ?? 0;
    const slack = Math.max(root.width * zoom - width, 0) / 2;
    this.camera.zoom = zoom;
    this.moveTo(width / 2 - Math.max(Math.min(start * zoom, slack), -slack), 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  moveTo(x, y) {
    this.camera = { x, y, zoom: this.camera.zoom };
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${this.camera.zoom})`);
    for (const [item, group] of this.shapes) {
      if (!item.open) continue;
      // The title of a wide frame stays in sight.
      const hidden = -x / this.camera.zoom - (item.x - item.width / 2);
      const shift = Math.max(Math.min(hidden, item.width - titleRoom), 0);
      group.querySelector(".first")?.setAttribute("transform", `translate(${shift})`);
    }
  }

  /** @param {number} factor The point at x and y stays. */
  zoomBy(factor, x = this.box.clientWidth / 2, y = this.box.clientHeight / 2) {
    const before = this.camera.zoom;
    this.camera.zoom = Math.max(Math.min(before * factor, 4), 0.001);
    const change = this.camera.zoom / before;
    this.moveTo(x - (x - this.camera.x) * change, y - (y - this.camera.y) * change);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { nodes } = this.tree.graph;
    if (nodes.length === 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    const targets = (/** @type {GraphNode} */ node) =>
      node.edges.filter((edge) => strokeOf(edge) !== "hidden").map((edge) => edge.to);
    const go = (/** @type {number} */ node) => nodes[node] && this.host.choose(node, true);
    const [item, shown] = [this.tree.nodes[this.cursor], this.tree.nodes[this.cursor].shownAs()];
    const frame = shown === item ? item.parent : shown;
    const action = {
      ArrowDown: () => go(targets(nodes[this.cursor])[0]),
      ArrowUp: () => go(nodes.findIndex((node) => targets(node).includes(this.cursor))),
      ArrowLeft: () => go(this.cursor - 1),
      ArrowRight: () => go(this.cursor + 1),
      Enter: () => frame?.parent && this.toggle(frame),
      "+": () => this.zoomBy(1.25),
      "=": () => this.zoomBy(1.25),
      "-": () => this.zoomBy(0.8),
      0: () => this.fit(),
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }
}
