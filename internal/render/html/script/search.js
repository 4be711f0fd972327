// The list of functions. A search narrows it, and adds the lines that match in the open one.

/** @import {Book, Row} from "./data.js" */
/** @import {State} from "./selection.js" */
/** @import {Workbench} from "./workbench.js" */
import { byId, plain } from "./dom.js";
import { List } from "./list.js";
import { nothingSelected } from "./selection.js";

/** @typedef {Row & {sheet?: number, choose?: (byKey: boolean) => void}} Hit */

const longName = 20;

export class Search {
  input = /** @type {HTMLInputElement} */ (byId("search"));
  /** @type {Hit[]} */ hits = [];
  sheet = -1; // the one that was open at the last look

  /**
   * @param {Book} book
   * @param {Workbench} bench
   */
  constructor(book, bench) {
    this.book = book;
    this.bench = bench;
    const findings = Map.groupBy(book.findings, (finding) => finding.sheet);
    this.list = new List(byId("functions"), {
      rowClass: (_, i) => {
        const { sheet = -1, choose } = this.hits[i];
        const own = findings.get(sheet);
        const mark = own ? (own.some((finding) => finding.error) ? "has-error" : "has-warning") : "";
        return `${mark} ${sheet === bench.scope.number ? "chosen" : ""} ${choose ? "" : "caption"}`;
      },
      choose: (i, byKey) => this.hits[i].choose?.(byKey),
    });
    // Overloads differ only in their ends, so long names get more room.
    const longNames = book.entries.filter((entry) => plain(entry.name).length > longName);
    this.input.parentElement?.classList.toggle("wide", longNames.length > book.entries.length / 4 + 2);
    this.list.box.onpointerover = (event) => {
      const cell = /** @type {Element} */ (event.target).closest(".cell");
      cell?.setAttribute("title", cell.textContent ?? "");
    };
    this.input.oninput = () => this.update();
    this.input.onkeydown = (event) => this.press(event);
    this.update();
  }

  focus() {
    this.input.focus();
    this.input.select();
  }

  update() {
    const query = this.input.value.trim().toLowerCase();
    const matches = (/** @type {string[]} */ texts) => texts.some((text) => plain(text).toLowerCase().includes(query));
    /** @type {Hit[]} */
    const hits = [];
    this.book.entries.forEach(({ key, name, note, names }, sheet) => {
      const choose = (/** @type {boolean} */ byKey) => this.bench.go({ ...nothingSelected, f: key }, !byKey);
      if (matches([name, ...names])) hits.push({ cells: [name, note], sheet, choose });
    });
    for (const pane of query ? this.bench.scope.panes : []) {
      const found = [...pane.rows.entries()].filter(([, row]) => matches(row.cells));
      if (found.length > 0) hits.push({ cells: [pane.title, `${found.length}`] });
      for (const [i, row] of found) {
        const text = row.cells.filter((_, column) => !pane.headers[column].numeric).join("\tA ");
        hits.push({ cells: [text.replace(/ +/g, " "), ""], choose: (byKey) => this.bench.chooseRow(pane, i, byKey) });
      }
    }
    this.hits = hits.length > 0 ? hits : [{ cells: ["Nothing matches", ""] }];
    this.list.show([{ title: "" }, { title: "", numeric: true }], this.hits);
    this.list.draw();
  }

  /** Shows which sheet is open. The lines of a search are those of the new one. */
  follow() {
    const sheet = this.bench.scope.number;
    if (sheet !== this.sheet && this.input.value) this.update();
    this.list.reveal(sheet === this.sheet ? -1 : this.hits.findIndex((hit) => hit.sheet === sheet));
    this.sheet = sheet;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.key === "Enter") {
      /** @type {State | undefined} */
      const exact = this.bench.target(this.input.value.trim());
      if (exact) this.bench.go(exact);
      else this.hits.find((hit) => hit.choose)?.choose?.(false);
    } else if (event.key === "ArrowDown") {
      this.list.box.focus();
      this.list.cursor = -1;
      this.list.press(event);
    }
  }
}
