// The page's data, as package linked defines it. A place is a file offset.

/**
 * @typedef {string} Styled Text in which a tab and a letter start each run of one style.
 * @typedef {{title: string, numeric?: boolean}} Header
 * @typedef {{cells: Styled[], depth?: number, at?: number[], symbol?: string}} Row
 * @typedef {{kind: string, label?: string, text?: Styled, headers?: Header[], rows?: Row[]}} Block
 * @typedef {{title: string, side: string, headers: Header[], rows: Row[]}} Pane
 * @typedef {{to: number, label?: string, style?: number, stroke?: number}} Edge
 * @typedef {{level: number, label: string}} Tint
 * @typedef {{lines: Styled[], round?: boolean, style?: number, frame: number, from: number, to: number,
 *   symbol?: string, edges: Edge[], tints?: Tint[]}} GraphNode
 * @typedef {{parent: number, label: string, style?: number}} Frame
 * @typedef {{title: string, frames: Frame[], nodes: GraphNode[], tints: {title: string, kinds?: boolean}[]}} Graph
 * @typedef {{names: string[], at: number[], view?: Block[], brief?: boolean}} Named
 * @typedef {{heading: Styled, panes: Pane[], graphs: Graph[], symbols: Named[]}} Sheet
 * @typedef {{key: string, name: Styled, note: string, names: string[], from: number, to: number}} Entry
 * @typedef {{sheet: number, at: number, error?: boolean, view: Block[]}} Finding
 * @typedef {{name: string, size: number, key?: string, children?: Area[]}} Area
 * @typedef {{title: string, summary: Styled, entries: Entry[], first: number, sources: Pane[], findings: Finding[],
 *   finding_count: number, verdict: Styled, tabs: {title: string, view: Block[]}[], size: Area}} Book
 * @typedef {{book: Book, starts: number[]}} Index The starts are the first sheet of each later part.
 */

/** @type {Map<number, Promise<unknown>>} */
const parts = new Map();

/**
 * Unpacks a part when it is first asked for.
 * @param {number} number
 */
function loadPart(number) {
  if (!parts.has(number)) {
    const packed = atob(document.querySelectorAll(".part")[number].textContent ?? "");
    const bytes = new Uint8Array(packed.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
    parts.set(number, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return parts.get(number);
}

export async function loadIndex() {
  return /** @type {Index} */ (await loadPart(0));
}

/**
 * @param {Index} index
 * @param {number} number
 */
export async function loadSheet(index, number) {
  const part = index.starts.findLastIndex((start) => start <= number);
  const { sheets } = /** @type {{sheets: Sheet[]}} */ (await loadPart(part + 1));
  return sheets[number - index.starts[part]];
}

/** A set of places. */
export class Places {
  /**
   * @param {number[]} starts
   * @param {number} length of the stretch at each start
   */
  constructor(starts, length = 1) {
    this.starts = starts.toSorted((a, b) => a - b);
    this.length = length;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  overlaps(from, to = from + 1) {
    let low = 0;
    for (let high = this.starts.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] + this.length > from) high = middle;
      else low = middle + 1;
    }
    return from < to && this.starts[low] < to;
  }

  /** @param {Row} row */
  touches(row) {
    return row.at?.some((at) => this.overlaps(at)) ?? false;
  }
}
