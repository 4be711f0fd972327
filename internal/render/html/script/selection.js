// What the fragment of the address selects.

/** @import {Block, Book, Graph, GraphNode, Named, Pane, Row, Sheet} from "./data.js" */
import { Places } from "./data.js";
import { factsOf } from "./view.js";

const mostRowsOfName = 40;

/**
 * @typedef {object} State All that the fragment holds.
 * @property {string} [tab]
 * @property {string} [f] the key of the sheet
 * @property {string} [left] the title of the pane on that side
 * @property {string} [middle]
 * @property {string} [graph]
 * @property {string} [tint]
 * @property {string} [id] What is selected is a name,
 * @property {string} [at] or a place,
 * @property {string} [row] or a row of the pane with the title
 * @property {string} [in]
 * @property {string} [node] or a node of the graph.
 *
 * @typedef {{places: Places, named?: Named, pane?: Pane, row?: Row, node?: GraphNode}} Selected
 */

/** @type {State} */
export const nothingSelected = { id: "", at: "", row: "", in: "", node: "" };

/** @type {WeakMap<Sheet, Map<string, Named>>} */
const namesOfSheets = new WeakMap();

/** A sheet, with what it takes from the book and from the module's own sheet. */
export class Scope {
  /**
   * @param {Book} book
   * @param {number} number
   * @param {Sheet} sheet
   * @param {Sheet} outer
   */
  constructor(book, number, sheet, outer) {
    this.number = number;
    this.entry = book.entries[number];
    this.sheet = sheet;
    this.outer = outer;
    this.panes = [...book.sources, ...sheet.panes];
    this.findings = book.findings.filter((finding) => finding.sheet === number);
    this.errors = new Places(this.findings.filter((finding) => finding.error).map((finding) => finding.at));
    this.faults = new Places(this.findings.map((finding) => finding.at));
  }

  /** @param {string} name */
  find(name = "") {
    return namesOf(this.sheet).get(name) ?? namesOf(this.outer).get(name);
  }

  /**
   * @param {State} state
   * @param {Graph} [graph]
   * @returns {Selected}
   */
  select(state, graph) {
    const named = this.find(state.id);
    if (named) return { places: new Places(named.at), named };
    const node = graph?.nodes[Number(state.node)];
    if (node) {
      const places = new Places([node.from], node.to - node.from);
      return { places, named: this.find(node.symbol), node };
    }
    const pane = this.panes.find((one) => one.title === state.in);
    const row = pane?.rows[Number(state.row) - 1];
    if (row) return { places: new Places(row.at ?? []), named: this.find(row.symbol), pane, row };
    const at = Number(state.at);
    const symbol = this.sheet.panes.flatMap((one) => one.rows).find((one) => one.at?.join() === `${at}`)?.symbol;
    return { places: new Places(Number.isNaN(at) ? [] : [at]), named: this.find(symbol) };
  }

  /**
   * A name that is described in brief gets its row of a table, or else its lines in the last listing.
   * @param {Named} named
   * @returns {Block[]}
   */
  describe({ names, at, view = [], brief }) {
    if (!brief) return view;
    for (const { headers, rows } of this.sheet.panes) {
      const row = headers[0].title ? rows.find((one) => one.symbol === names[0]) : undefined;
      if (row) return [...view, ...factsOf(headers, row)];
    }
    const places = new Places(at);
    const listings = [...new Set([this.outer, this.sheet])].flatMap((sheet) => sheet.panes.slice(-1));
    const rows = listings.flatMap((pane) => pane.rows.filter((row) => places.touches(row)));
    const headers = [{ title: "offset", numeric: true }, { title: "defined and used by" }];
    const rest = rows.splice(mostRowsOfName).length;
    return [
      { kind: "heading", text: names.join(" · ") }, ...view, { kind: "table", headers, rows },
      { kind: "line", text: rest > 0 ? `… and ${rest} more` : "" },
    ];
  }

  /** @param {(places: Places) => boolean} touches */
  markOf(touches) {
    if (!touches(this.faults)) return "";
    return touches(this.errors) ? "✗" : "⚠";
  }
}

/** @param {Sheet} sheet */
function namesOf(sheet) {
  const names = namesOfSheets.get(sheet) ??
    new Map(sheet.symbols.flatMap((named) => named.names.map((name) => [name, named])));
  namesOfSheets.set(sheet, names);
  return names;
}

/**
 * The sheet that holds a place. The first has all that no other has.
 * @param {Book} book
 * @param {number} at
 */
export function entryAt(book, at) {
  return book.entries.find((entry) => entry.from <= at && at < entry.to) ?? book.entries[0];
}

/** @returns {State} */
export function readState() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * @param {State} change An empty value removes its key.
 * @param {boolean} isStep whether the Back button should undo it
 */
export function writeState(change, isStep) {
  const hash = `#${new URLSearchParams(Object.entries({ ...readState(), ...change }).filter(([, value]) => value))}`;
  if (isStep && hash !== location.hash) history.pushState(null, "", hash);
  else history.replaceState(null, "", hash);
}
