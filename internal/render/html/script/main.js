// The page as a whole. Each action writes the fragment, and the page is then drawn from that.

/** @import {Finding, Index} from "./data.js" */
/** @import {State} from "./selection.js" */
import { loadIndex, loadSheet } from "./data.js";
import { button, byId, drag, element, styled } from "./dom.js";
import { Search } from "./search.js";
import { Scope, nothingSelected, readState, writeState } from "./selection.js";
import { showTreemap } from "./treemap.js";
import { showView } from "./view.js";
import { Workbench } from "./workbench.js";

class Explorer {
  drawing = Promise.resolve();
  finding = -1;

  /**
   * @param {Index} index
   * @param {Scope} scope
   */
  constructor(index, scope) {
    this.index = index;
    this.book = index.book;
    this.bench = new Workbench(this.book, scope, (change, isStep) => this.go(change, isStep));
    this.search = new Search(this.book, this.bench);
    byId("summary").append(styled(this.book.summary), styled(this.book.verdict));
    addEventListener("popstate", () => this.redraw());
    addEventListener("resize", () => readState().tab === "Size" && this.redraw());
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("click", (event) => {
      const link = /** @type {Element} */ (event.target).closest(".link");
      const target = link && this.bench.target(link.textContent ?? "");
      if (target) this.go(target);
    });
  }

  /** @param {State} change */
  go(change, isStep = true) {
    writeState({ f: this.bench.scope.entry.key, ...change }, isStep);
    this.redraw();
  }

  /** Drawings wait for one another, since a sheet may have to be unpacked first. */
  redraw() {
    document.body.ariaBusy = "true";
    const mine = this.drawing.then(() => this.draw(readState())).catch(reportError).then(() => {
      if (this.drawing === mine) document.body.ariaBusy = "false";
    });
    this.drawing = mine;
  }

  /** @param {State} state */
  async draw(state) {
    const { book, bench } = this;
    const titles = ["Code", "Findings", ...book.tabs.map((tab) => tab.title), "Size"];
    const tab = titles.find((title) => title === state.tab) ?? "Code";
    byId("tabs").replaceChildren(...titles.map((title) => {
      const label = title === "Findings" ? `Findings (${book.finding_count})` : title;
      return button(label, () => this.go({ tab: title === "Code" ? "" : title }), title === tab);
    }));
    const [report, view] = [byId("report"), book.tabs.find((one) => one.title === tab)?.view];
    report.hidden = tab === "Code";
    byId("workbench").hidden = !report.hidden;
    if (view) {
      report.replaceChildren(showView(view));
    } else if (tab === "Size") {
      showTreemap(report, [book.size], (f) => this.go({ ...nothingSelected, tab: "", f }));
    } else if (tab === "Findings") {
      report.replaceChildren(element("p", "verdict", styled(book.verdict)), ...book.findings.map((finding) => {
        const card = button("", () => this.showFinding(finding));
        card.className = "finding";
        card.append(showView(finding.view));
        return card;
      }));
    } else {
      const number = sheetNumber(this.index, state);
      bench.show(number === bench.scope.number ? bench.scope : await loadScope(this.index, number), state);
      this.search.follow();
    }
  }

  /** @param {Finding} finding */
  showFinding(finding) {
    this.finding = this.book.findings.indexOf(finding);
    const { key } = this.book.entries[finding.sheet];
    this.go({ ...nothingSelected, tab: "", f: key, at: `0x${finding.at.toString(16)}` });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { findings } = this.book;
    if (event.target === this.search.input || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = {
      "/": () => this.search.focus(),
      "?": () => byId("keys").togglePopover(),
      n: () => findings.length > 0 && this.showFinding(findings[(this.finding + 1) % findings.length]),
      t: toggleTheme,
      Escape: () => (byId("keys").matches(":popover-open") ? byId("keys").hidePopover() : this.go(nothingSelected)),
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }
}

/**
 * @param {Index} index
 * @param {State} state
 */
function sheetNumber({ book }, state) {
  const number = book.entries.findIndex((entry) => entry.key === state.f);
  return number >= 0 ? number : book.first;
}

/**
 * @param {Index} index
 * @param {number} number
 */
async function loadScope(index, number) {
  const [sheet, outer] = await Promise.all([loadSheet(index, number), loadSheet(index, 0)]);
  return new Scope(index.book, number, sheet, outer);
}

function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {HTMLElement} grip It sizes the element that it lies in. */
function makeGrip(grip) {
  const box = /** @type {HTMLElement} */ (grip.parentElement);
  grip.onpointerdown = (event) => {
    const { width, height } = box.getBoundingClientRect();
    event.preventDefault();
    drag(event, (dx, dy) => (box.style.flex = `0 1 ${grip.matches(".above") ? height - dy : width + dx}px`));
  };
}

export async function start() {
  addEventListener("error", (event) => (byId("failure").textContent = `This page has failed: ${event.message}`));
  byId("theme").onclick = toggleTheme;
  for (const grip of document.querySelectorAll(".grip")) makeGrip(/** @type {HTMLElement} */ (grip));
  const index = await loadIndex();
  new Explorer(index, await loadScope(index, sheetNumber(index, readState()))).redraw();
}
