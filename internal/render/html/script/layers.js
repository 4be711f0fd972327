// Layered drawing, after Sugiyama: each box gets a layer, and then a place near its neighbors.

/** @import {Item} from "./frames.js" */

/** The room that a box or a passing edge takes in a layer. */
export class Slot {
  /** @typedef {{slot: Slot, shift: number, weight: number}} Pull The wish to stand at slot.x + shift. */
  /** @type {Pull[]} */ above = [];
  /** @type {Pull[]} */ below = [];
  x = 0;

  /**
   * @param {number} rank
   * @param {number} width
   */
  constructor(rank, width) {
    this.rank = rank;
    this.width = width;
  }
}

/**
 * Asks that a point of one slot be above a point of another. Long edges pull hardest, to stay straight.
 * @param {Slot} upper
 * @param {number} upperShift
 * @param {Slot} lower
 * @param {number} lowerShift
 */
export function pull(upper, upperShift, lower, lowerShift) {
  if (lower.width === 0 && lower.above.some((other) => other.slot === upper)) return;
  const weight = upper.width + lower.width === 0 ? 4 : 1;
  upper.below.push({ slot: lower, shift: lowerShift - upperShift, weight });
  lower.above.push({ slot: upper, shift: upperShift - lowerShift, weight });
}

/**
 * Numbers the layers from 1, so that all edges lead down but those that close a cycle.
 * @param {Item[]} items
 * @param {{from: Item | null, to: Item | null}[]} edges
 */
export function rankItems(items, edges) {
  const leaving = Map.groupBy(edges, (edge) => edge.from);
  /** @type {Map<Item, Item[]>} In postorder, with the successors of each that close no cycle. */
  const finished = new Map();
  /** @type {Set<Item>} */
  const seen = new Set();
  /** @param {Item} item A frame has few children, which bounds the depth. */
  const visit = (item) => {
    if (seen.has(item)) return;
    seen.add(item);
    const successors = (leaving.get(item) ?? []).flatMap((edge) => edge.to ?? []);
    successors.forEach(visit);
    finished.set(item, successors.filter((next) => finished.has(next)));
  };
  items.forEach(visit);

  const ranks = new Map(items.map((item) => [item, 1]));
  const rank = (/** @type {Item} */ item) => ranks.get(item) ?? 1;
  for (const [item, successors] of [...finished].reverse()) {
    for (const next of successors) ranks.set(next, Math.max(rank(next), rank(item) + 1));
  }
  // What nothing leads to, such as a constant, belongs just above its first user.
  const entered = new Set(edges.map((edge) => edge.to));
  for (const [item, successors] of finished) {
    if (!entered.has(item) && successors.length > 0) ranks.set(item, Math.min(...successors.map(rank)) - 1);
  }
  return ranks;
}

/** @param {Slot[][]} layers Sweeps down and up, ordering each by its neighbors, and at last only aligning it. */
export function placeLayers(layers) {
  const [sweeps, orderingSweeps] = [9, 7];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const down = sweep % 2 === 0;
    for (const layer of down ? layers : layers.toReversed()) {
      const weights = new Map(layer.map((slot) => [slot, follow(slot, down ? slot.above : slot.below)]));
      if (sweep < orderingSweeps) layer.sort((a, b) => a.x - b.x);
      separate(layer, weights);
    }
  }
}

/**
 * Moves a slot to where its neighbors want it, and returns how much they do.
 * @param {Slot} slot
 * @param {Pull[]} pulls
 */
function follow(slot, pulls) {
  const weight = pulls.reduce((sum, one) => sum + one.weight, 0);
  if (weight > 0) slot.x = pulls.reduce((sum, one) => sum + (one.slot.x + one.shift) * one.weight, 0) / weight;
  return weight || 0.01;
}

/**
 * Moves slots apart by the least squares: neighbors that overlap are pooled, and move as one.
 * @param {Slot[]} layer
 * @param {Map<Slot, number>} weights
 */
function separate(layer, weights) {
  /** @type {{shift: number, weight: number, count: number}[]} */
  const pools = [];
  let packed = 0;
  for (const slot of layer) {
    const room = slot.width > 0 ? slot.width + 22 : 14;
    let pool = { shift: slot.x - (packed + room / 2), weight: weights.get(slot) ?? 1, count: 1 };
    slot.x = packed + room / 2;
    packed += room;
    for (let last = pools.at(-1); last && last.shift > pool.shift; last = pools.at(-1)) {
      const weight = last.weight + pool.weight;
      const shift = (last.shift * last.weight + pool.shift * pool.weight) / weight;
      pool = { shift, weight, count: last.count + pool.count };
      pools.pop();
    }
    pools.push(pool);
  }
  let next = 0;
  for (const pool of pools) {
    for (const slot of layer.slice(next, next + pool.count)) slot.x += pool.shift;
    next += pool.count;
  }
}
