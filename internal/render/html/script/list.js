// A scrolling list that makes elements only for the rows in sight.

/** @import {Header, Row} from "./data.js" */
import { element, plain, styled } from "./dom.js";

const rowHeight = 19;
const widestColumn = 56;

/**
 * @typedef {object} ListHost
 * @property {(row: Row, i: number) => string} rowClass
 * @property {(word: string) => string} [linkClass]
 * @property {(i: number, byKey: boolean) => void} choose
 */

export class List {
  /** @type {Row[]} */ rows = [];
  /** @type {Header[]} */ headers = [];
  /** @type {number[]} */ widths = [];
  cursor = -1;
  head = element("div", "row head");
  body = element("div", "rows");

  /**
   * @param {HTMLElement} box
   * @param {ListHost} host
   */
  constructor(box, host) {
    this.box = box;
    this.host = host;
    box.append(this.head, this.body);
    box.onscroll = () => this.draw();
    box.onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.draw()).observe(box);
  }

  /**
   * @param {Header[]} headers
   * @param {Row[]} rows
   */
  show(headers, rows) {
    if (rows === this.rows) return;
    this.headers = headers;
    this.rows = rows;
    this.cursor = -1;
    this.widths = headers.map((header, i) => {
      const width = rows.reduce((most, row) => Math.max(most, plain(row.cells[i]).length), header.title.length);
      return i === headers.length - 1 ? width : Math.min(width, widestColumn);
    });
    this.head.replaceChildren(...this.cells(headers.map((header) => header.title)));
    this.head.hidden = headers.every((header) => !header.title);
    this.body.style.height = `${rows.length * rowHeight}px`;
    this.box.scrollTo(0, 0);
  }

  /**
   * @param {string[]} texts
   * @param {(word: string) => string} [linkClass]
   */
  cells(texts, linkClass) {
    return texts.map((text, i) => {
      const cell = element("span", this.headers[i].numeric ? "cell numeric" : "cell", styled(text, linkClass));
      cell.style.width = `${this.widths[i] + 0.2}ch`; // The width of each run is rounded up.
      return cell;
    });
  }

  draw() {
    const first = Math.max(Math.floor(this.box.scrollTop / rowHeight) - 5, 0);
    const shown = this.rows.slice(first, first + this.box.clientHeight / rowHeight + 10);
    this.body.style.paddingTop = `${first * rowHeight}px`;
    this.body.replaceChildren(...shown.map((row, i) => {
      const classes = `row ${this.host.rowClass(row, first + i)}`;
      const line = element("div", classes, ...this.cells(row.cells, this.host.linkClass));
      line.onclick = (event) => {
        const isLink = /** @type {Element} */ (event.target).matches("a");
        if (!isLink && getSelection()?.isCollapsed) this.choose(first + i, false);
      };
      return line;
    }));
  }

  /**
   * @param {number} i
   * @param {boolean} byKey
   */
  choose(i, byKey) {
    this.cursor = i;
    this.host.choose(i, byKey);
  }

  /** @param {number} i a row to bring into sight, or -1 */
  reveal(i) {
    if (i >= 0) {
      const [top, room] = [i * rowHeight - this.box.scrollTop, this.box.clientHeight - this.head.offsetHeight];
      if (top < 0 || top + rowHeight > room) this.box.scrollTop = i * rowHeight - room / 3;
      this.cursor = i;
    }
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [page, all] = [Math.floor(this.box.clientHeight / rowHeight) - 1, this.rows.length];
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all }[event.key];
    if (step && all > 0) {
      event.preventDefault();
      this.choose(Math.max(Math.min(this.cursor + step, all - 1), 0), true);
    }
  }
}
