// Reports, as a terminal would show them: headings, facts and tables.

/** @import {Block, Header, Row} from "./data.js" */
import { element, styled } from "./dom.js";

/**
 * @param {Block[]} blocks
 * @param {(word: string) => string} [linkClass]
 */
export function showView(blocks, linkClass) {
  const view = element("div", "view");
  for (const block of blocks) {
    const text = styled(block.text ?? "", linkClass);
    if (block.kind === "fact") {
      const last = view.lastElementChild;
      const facts = last?.tagName === "DL" ? last : view.appendChild(element("dl", ""));
      facts.append(element("dt", "", block.label ?? ""), element("dd", "", text));
    } else if (block.kind === "table") {
      view.append(showTable(block.headers ?? [], block.rows ?? [], linkClass));
    } else {
      view.append(element(block.kind === "heading" ? "h3" : "p", "", text));
    }
  }
  return view;
}

/**
 * @param {Header[]} headers
 * @param {Row[]} rows
 * @param {(word: string) => string} [linkClass]
 */
function showTable(headers, rows, linkClass) {
  const alignment = headers.map((header) => (header.numeric ? "numeric" : ""));
  const titles = headers.map((header, i) => element("th", alignment[i], header.title));
  const table = element("table", "", element("tr", "", ...titles));
  for (const row of rows) {
    const cells = row.cells.map((cell, i) => element("td", alignment[i], styled(cell, linkClass)));
    cells[0].style.paddingLeft = `${2 * (row.depth ?? 0)}ch`;
    table.append(element("tr", "", ...cells));
  }
  return table;
}

/**
 * Turns a row into facts, which have room for all that its cells cut short.
 * @param {Header[]} headers
 * @param {Row} row
 * @returns {Block[]}
 */
export function factsOf(headers, row) {
  return row.cells.map((text, i) => ({ kind: "fact", label: headers[i].title, text })).filter((fact) => fact.text);
}
