// The first tab: the panes of one sheet, linked by the selection.

/** @import {Book, Graph, GraphNode, Pane, Row} from "./data.js" */
/** @import {Scope, Selected, State} from "./selection.js" */
import { Places } from "./data.js";
import { button, byId, element, styled } from "./dom.js";
import { GraphPane } from "./graph.js";
import { List } from "./list.js";
import { entryAt, nothingSelected } from "./selection.js";
import { factsOf, showView } from "./view.js";

const sides = /** @type {const} */ (["left", "middle"]);
const mostFindingsBelow = 20;

export class Workbench {
  /** @type {Selected} */ selected = { places: new Places([]) };
  /** @type {{left?: Pane, middle?: Pane}} */ panes = {};

  /**
   * @param {Book} book
   * @param {Scope} scope
   * @param {(change: State, isStep?: boolean) => void} go
   */
  constructor(book, scope, go) {
    this.book = book;
    this.scope = scope;
    this.go = go;
    this.sheetNames = new Map(book.entries.flatMap((entry) => entry.names.map((name) => [name, entry.key])));
    this.lists = sides.map((side) => new List(byId(`${side}-list`), {
      rowClass: (row) => this.rowClass(this.panes[side], row),
      linkClass: (word) => (book.sources.some((source) => source === this.panes[side]) ? "" : this.linkClass(word)),
      choose: (i, byKey) => this.chooseRow(/** @type {Pane} */ (this.panes[side]), i, byKey),
    }));
    this.graph = new GraphPane(byId("canvas"), {
      isLinked: (node) => this.isLinked(node),
      markOf: (node) => this.scope.markOf((places) => places.overlaps(node.from, node.to)),
      choose: (node, byKey) => go({ ...nothingSelected, node: `${node}` }, !byKey),
    });
    byId("fold").onclick = () => this.graph.setAll(false);
    byId("unfold").onclick = () => this.graph.setAll(true);
    byId("zoom-out").onclick = () => this.graph.zoomBy(0.8);
    byId("zoom-in").onclick = () => this.graph.zoomBy(1.25);
    byId("fit").onclick = () => this.graph.fit();
  }

  /** @param {GraphNode} node */
  isLinked(node) {
    return this.selected.places.overlaps(node.from, node.to) || node === this.selected.node;
  }

  /** @param {string} word */
  linkClass(word) {
    const named = this.scope.find(word);
    if (named && named === this.selected.named) return "link same";
    return named || this.sheetNames.has(word) ? "link" : "";
  }

  /**
   * What a link selects: a name in this sheet, another sheet, or an offset.
   * @param {string} word
   * @returns {State | undefined}
   */
  target(word) {
    const here = { ...nothingSelected, tab: "", f: this.scope.entry.key };
    if (this.scope.find(word)) return { ...here, id: word };
    if (this.sheetNames.has(word)) return { ...here, f: this.sheetNames.get(word) };
    if (/^0x[\da-f]+$/.test(word)) return { ...here, f: entryAt(this.book, Number(word)).key, at: word };
  }

  /**
   * @param {Pane | undefined} pane
   * @param {Row} row
   */
  rowClass(pane, row) {
    const mark = { "✗": "has-error", "⚠": "has-warning", "": "" }[this.scope.markOf((places) => places.touches(row))];
    const { selected } = this;
    const isLinked = pane !== selected.pane && selected.places.touches(row);
    return `${mark} ${row === selected.row ? "chosen" : isLinked ? "linked" : ""}`;
  }

  /**
   * @param {Pane} pane
   * @param {number} i
   * @param {boolean} byKey
   */
  chooseRow(pane, i, byKey) {
    // A line of the source may have its code in another function.
    const [at = [], { entry }] = [pane.rows[i].at, this.scope];
    const isElsewhere = this.book.sources.includes(pane) && at.length > 0 &&
      at.every((place) => entryAt(this.book, place) !== entry);
    const f = (isElsewhere ? entryAt(this.book, at[at.length - 1]) : entry).key;
    this.go({ ...nothingSelected, f, [pane.side]: pane.title, in: pane.title, row: `${i + 1}` }, !byKey);
  }

  /**
   * @param {Scope} scope
   * @param {State} state
   */
  show(scope, state) {
    const isNewSheet = scope !== this.scope || !this.panes.middle;
    this.scope = scope;
    const graph = scope.sheet.graphs.find((one) => one.title === state.graph) ?? scope.sheet.graphs.at(0);
    this.selected = scope.select(state, graph);
    byId("heading").replaceChildren(styled(scope.sheet.heading));
    byId("right").hidden = !graph;
    for (const side of sides) byId(side).hidden = !scope.panes.some((pane) => pane.side === side);
    this.showDetails(graph); // first, as it decides how much room the others have
    sides.forEach((side, i) => this.showSide(side, this.lists[i], state, isNewSheet));
    if (graph) this.showGraph(graph, state);
  }

  /**
   * @param {"left" | "middle"} side
   * @param {List} list
   * @param {State} state
   * @param {boolean} isNewSheet
   */
  showSide(side, list, state, isNewSheet) {
    const { scope: { entry }, selected: { places, row } } = this;
    const choices = this.scope.panes.filter((pane) => pane.side === side);
    const whole = new Places([entry.from], entry.to - entry.from);
    const holding = (/** @type {Places} */ some) =>
      choices.find((pane) => this.book.sources.includes(pane) && pane.rows.some((one) => some.touches(one)));
    const pane = choices.find((one) => one.title === state[side]) ?? holding(places) ?? holding(whole) ?? choices.at(0);
    this.panes[side] = pane;
    if (!pane) return;
    byId(`${side}-bar`).replaceChildren(...choices.map((one) =>
      button(one.title, () => this.go({ [side]: one.title }), one === pane)));
    list.show(pane.headers, pane.rows);
    const wanted = isNewSheet && places.starts.length === 0 ? whole : places;
    const chosen = row ? pane.rows.indexOf(row) : -1;
    list.reveal(chosen >= 0 ? chosen : pane.rows.findIndex((one) => wanted.touches(one)));
  }

  /**
   * @param {Graph} graph
   * @param {State} state
   */
  showGraph(graph, state) {
    const tint = graph.tints.findIndex((one) => one.title === state.tint);
    const { node } = this.selected;
    // A node's number means nothing in another graph, but its place does.
    const kept = node ? { node: "", at: `0x${node.from.toString(16)}` } : {};
    byId("graphs").replaceChildren(...this.scope.sheet.graphs.map((one) =>
      button(one.title, () => this.go({ ...kept, graph: one.title }), one === graph)));
    byId("tints").replaceChildren(...graph.tints.map(({ title }, i) =>
      button(`◆ ${title}`, () => this.go({ tint: i === tint ? "" : title }), i === tint)));
    this.graph.show(graph, tint);
    this.graph.reveal(graph.nodes.findIndex((one) => (node ? one === node : this.isLinked(one))));
  }

  /** @param {Graph} [graph] */
  showDetails(graph) {
    const { scope, selected: { places, named, pane, row } } = this;
    const around = scope.find(graph?.nodes.find((node) => this.isLinked(node))?.symbol);
    // An error outside the functions, such as a cut, concerns each of them.
    const here = places.starts.length > 0
      ? scope.findings.filter((finding) => places.overlaps(finding.at))
      : this.book.findings.filter(({ sheet, error }) => sheet === scope.number || (sheet === 0 && error));
    const views = [here.slice(0, mostFindingsBelow).flatMap((finding) => finding.view)];
    if (pane?.headers[0].title && row && !named) views.push(factsOf(pane.headers, row));
    for (const one of new Set([named, around])) {
      if (one) views.push(scope.describe(one));
    }
    const linkClass = (/** @type {string} */ word) => (this.target(word) ? this.linkClass(word) || "link" : "");
    const shown = views.filter((view) => view.length > 0).map((view) => showView(view, linkClass));
    const hint = element("p", "hint", "Select a line, a name or a box to see it in every pane. Press ? for the keys.");
    byId("below").classList.toggle("empty", shown.length === 0);
    byId("details").replaceChildren(...(shown.length > 0 ? shown : [hint]));
  }
}
