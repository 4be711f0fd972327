// Lays a graph out by its tree of frames. The children of each open frame stand in
// layers, and the frame is then one box to its parent. An edge is cut into a leg
// for each frame that it passes. Folding changes all sizes, so this runs in the page.

/** @import {Item, Link} from "./frames.js" */
import { strokeOf } from "./frames.js";
import { Slot, placeLayers, pull, rankItems } from "./layers.js";

export const titleHeight = 22;
const [layerGap, portGap, sidePadding, laneGap] = [34, 14, 12, 14];
/** Past so many lanes in a frame, edges go straight to their targets. */
const mostLanes = 20000;

/**
 * @typedef {{x: number, from: number, to: number, up?: boolean}} Run A vertical stretch of an edge.
 * @typedef {{link: Link, frame: Item, from: Item | null, to: Item | null, runs: Run[]}} Leg
 *   An end that is null is the frame's own top or bottom. The runs are within the frame.
 * @typedef {{entries: Map<Item, number>, exits: Map<Item, number>}} Ports
 *   Where edges cross a frame's top and bottom, from its centre, by their target.
 */

/**
 * Sets the positions of all that shows and the sizes of open frames, and returns the legs of each link.
 * @param {Item[]} frames the open ones, parents first
 * @param {Link[]} links
 */
export function layOut(frames, links) {
  const routes = links.map(legsOf);
  const legs = Map.groupBy(routes.flat(), (leg) => leg.frame);
  /** @type {Map<Item, Ports>} */
  const ports = new Map();
  for (const frame of frames.toReversed()) new FrameLayout(frame, legs.get(frame) ?? [], ports).run();
  return routes;
}

/** @param {Link} link */
function legsOf(link) {
  /** @type {Leg[][]} */
  const [leaving, entering] = [[], []];
  const around = (/** @type {Item} */ item) => /** @type {Item} */ (item.parent);
  let { from, to } = link;
  while (from.parent !== to.parent) {
    if (from.depth >= to.depth) {
      leaving.push({ link, frame: around(from), from, to: null, runs: [] });
      from = around(from);
    } else {
      entering.push({ link, frame: around(to), from: null, to, runs: [] });
      to = around(to);
    }
  }
  return [...leaving, { link, frame: around(from), from, to, runs: [] }, ...entering.reverse()];
}

/** @typedef {{leg: Leg, slots: Slot[], back: boolean, startShift: number, endShift: number}} Chain */

class FrameLayout {
  /** @type {Map<Item, Slot[]>} By the target of an edge, then by layer: edges to one target share lanes. */
  lanes = new Map();
  laneCount = 0;
  /** @type {number[]} */ tops = [];
  /** @type {number[]} */ bottoms = [];

  /**
   * @param {Item} frame
   * @param {Leg[]} legs
   * @param {Map<Item, Ports>} ports
   */
  constructor(frame, legs, ports) {
    this.frame = frame;
    this.ports = ports;
    this.legs = legs.filter((leg) => strokeOf(leg.link.edge) !== "hidden");
    const ranks = rankItems(frame.children, legs);
    this.slots = new Map(frame.children.map((item) => [item, new Slot(ranks.get(item) ?? 1, item.width)]));
    /** @type {Slot[][]} The first and the last hold the frame's ports. */
    this.layers = Array.from({ length: Math.max(0, ...ranks.values()) + 2 }, () => []);
    for (const slot of this.slots.values()) this.layers[slot.rank].push(slot);
  }

  run() {
    const chains = this.legs.map((leg) => this.chain(leg));
    placeLayers(this.layers);
    const backLanes = this.placeBackLanes(chains.filter((chain) => chain.back));
    this.fitFrame([...this.layers.flat(), ...backLanes]);
    this.spreadEnds(chains);
    for (const chain of chains) this.route(chain);
    const portsIn = (/** @type {number} */ rank) =>
      new Map([...this.lanes].filter(([, lane]) => lane[rank]).map(([target, lane]) => [target, lane[rank].x]));
    this.ports.set(this.frame, { entries: portsIn(0), exits: portsIn(this.layers.length - 1) });
  }

  /**
   * @param {Item} target
   * @param {number} rank
   */
  lane(target, rank) {
    const lanes = this.lanes.get(target) ?? [];
    this.lanes.set(target, lanes);
    if (!lanes[rank]) {
      lanes[rank] = new Slot(rank, 0);
      this.layers[rank].push(lanes[rank]);
      this.laneCount++;
    }
    return lanes[rank];
  }

  /**
   * Gives a leg a slot in each layer that it passes.
   * @param {Leg} leg
   * @returns {Chain}
   */
  chain(leg) {
    const target = leg.link.to;
    const first = (leg.from && this.slots.get(leg.from)) ?? this.lane(target, 0);
    const last = (leg.to && this.slots.get(leg.to)) ?? this.lane(target, this.layers.length - 1);
    const startShift = (leg.from && this.ports.get(leg.from)?.exits.get(target)) ?? 0;
    const endShift = (leg.to && this.ports.get(leg.to)?.entries.get(target)) ?? 0;
    const [slots, back] = [[first], last.rank <= first.rank];
    for (let rank = first.rank + 1; rank < last.rank && this.laneCount < mostLanes; rank++) {
      slots.push(this.lane(target, rank));
    }
    slots.push(last);
    for (let i = 1; i < slots.length && !back; i++) {
      pull(slots[i - 1], i === 1 ? startShift : 0, slots[i], slots[i] === last ? endShift : 0);
    }
    return { leg, slots, back, startShift, endShift };
  }

  /** @param {Chain[]} chains Those that lead up, which pass on the right, the shorter ones inside. */
  placeBackLanes(chains) {
    const edges = this.layers.map((layer) => Math.max(...layer.map((slot) => slot.x + slot.width / 2)));
    const span = (/** @type {Chain} */ chain) => chain.slots[0].rank - chain.slots[1].rank;
    return chains.sort((a, b) => span(a) - span(b)).map(({ slots }) => {
      const [lane, from, to] = [new Slot(slots[1].rank, 0), slots[1].rank, slots[0].rank + 1];
      lane.x = Math.max(...edges.slice(from, to)) + laneGap;
      edges.fill(lane.x, from, to);
      slots.splice(1, 0, lane);
      return lane;
    });
  }

  /** @param {Slot[]} slots */
  fitFrame(slots) {
    const left = slots.reduce((least, slot) => Math.min(least, slot.x - slot.width / 2), Infinity);
    const right = slots.reduce((most, slot) => Math.max(most, slot.x + slot.width / 2), -Infinity);
    for (const slot of slots) slot.x -= (left + right) / 2;
    const heights = this.layers.map(() => 0);
    for (const [item, { rank }] of this.slots) heights[rank] = Math.max(heights[rank], item.height);
    let y = titleHeight - portGap / 2;
    heights.forEach((height, rank) => {
      this.tops.push(y);
      this.bottoms.push(y + height);
      y += height + (rank === 0 || rank === heights.length - 2 ? portGap : layerGap);
    });
    for (const [item, slot] of this.slots) [item.x, item.y] = [slot.x, this.tops[slot.rank]];
    this.frame.width = Math.max(this.frame.width, right - left + 2 * sidePadding);
    this.frame.height = this.bottoms[heights.length - 1] + portGap / 2;
  }

  /** @param {Chain[]} chains Their ends are set along each box in the order of their ways, so as not to cross. */
  spreadEnds(chains) {
    for (const [end, shift, neighbor] of /** @type {const} */ ([["from", "startShift", 1], ["to", "endShift", -2]])) {
      for (const [item, own] of Map.groupBy(chains, (chain) => chain.leg[end])) {
        if (!item || item.open) continue;
        const way = (/** @type {Chain} */ chain) =>
          (chain.slots.at(neighbor)?.x ?? 0) + (chain.slots.length > 2 ? 0 : chain.startShift + chain.endShift);
        const ways = own.map(way);
        const order = [...new Set(ways)].sort((a, b) => a - b);
        const step = Math.min(item.width / (order.length + 1), 36);
        own.forEach((chain, i) => (chain[shift] = step * (order.indexOf(ways[i]) - (order.length - 1) / 2)));
      }
    }
  }

  /** @param {Chain} chain */
  route({ leg, slots, back, startShift, endShift }) {
    leg.runs = slots.map((slot) => ({ x: slot.x, from: this.tops[slot.rank], to: this.bottoms[slot.rank] }));
    const [first, last] = [leg.runs[0], leg.runs[slots.length - 1]];
    if (back) leg.runs[1] = { x: slots[1].x, from: first.to, to: last.from, up: true };
    first.x += startShift;
    first.from = leg.from ? first.from + leg.from.height : 0;
    last.x += endShift;
    last.to = leg.to ? last.from : this.frame.height;
  }
}
