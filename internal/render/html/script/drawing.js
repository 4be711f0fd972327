// The SVG of a graph, as far as its frames are open.

/** @import {FrameTree, Item, Link} from "./frames.js" */
/** @import {Leg, Run} from "./layout.js" */
import { plain, shape, styleName } from "./dom.js";
import { strokeOf } from "./frames.js";
import { layOut, titleHeight } from "./layout.js";

/** The size of a letter is that of a monospaced font of 11px. */
const [letterWidth, lineHeight, longestLine] = [6.65, 14, 34];

/**
 * @param {FrameTree} tree
 * @param {number} tint the index of the one that is shown, or -1
 * @returns {{edges: Map<Link, SVGElement>, shapes: Map<Item, SVGElement>}} The items are left at absolute positions.
 */
export function drawGraph(tree, tint) {
  const shown = tree.items.filter((item) => item.shownAs() === item);
  const labels = new Map(shown.map((item) => [item, linesOf(tree, item, tint)]));
  for (const [item, lines] of labels) {
    item.width = letterWidth * Math.min(Math.max(...lines.map((line) => line.length)), longestLine) + 22;
    item.height = lineHeight * lines.length + 10;
  }
  const links = tree.links();
  const routes = layOut(shown.filter((item) => item.open), links);
  for (const item of shown) {
    item.x += item.parent?.x ?? 0;
    item.y += item.parent?.y ?? 0;
  }
  const visible = routes.filter((legs) => strokeOf(legs[0].link.edge) !== "hidden");
  const leaving = Map.groupBy(visible, (legs) => legs[0].link.from);
  const fanOut = (/** @type {Leg[]} */ legs) => leaving.get(legs[0].link.from)?.length ?? 0;
  return {
    edges: new Map(visible.map((legs) => [legs[0].link, drawEdge(legs, fanOut(legs))])),
    shapes: new Map(shown.slice(1).map((item) => [item, drawItem(tree, item, labels.get(item) ?? [], tint)])),
  };
}

/**
 * @param {FrameTree} tree
 * @param {Item} item
 * @param {number} tint
 */
function linesOf(tree, item, tint) {
  if (item.open) return [`▾ ${item.label}`];
  const lines = tree.graph.nodes[item.node]?.lines.map(plain) ?? [`▸ ${item.label}`, `${item.count} inside`];
  const shade = tintOf(tree, item, tint);
  return shade ? [...lines, `◆ ${shade.label}`] : lines;
}

/**
 * A folded frame has the deepest tint of its nodes, unless tints only tell kinds apart.
 * @param {FrameTree} tree
 * @param {Item} item
 * @param {number} tint
 */
function tintOf({ graph }, item, tint) {
  if (tint < 0 || item.open || (item.node < 0 && graph.tints[tint].kinds)) return undefined;
  const inside = [item];
  for (const one of inside) inside.push(...one.children);
  const shades = inside.flatMap((one) => graph.nodes[one.node]?.tints?.[tint] ?? []).filter((shade) => shade.label);
  return shades.sort((a, b) => b.level - a.level).at(0);
}

/**
 * @param {FrameTree} tree
 * @param {Item} item
 * @param {string[]} lines
 * @param {number} tint
 */
function drawItem(tree, item, lines, tint) {
  const { width, height } = item;
  const node = item.node < 0 ? undefined : tree.graph.nodes[item.node];
  const kind = node ? "node" : item.open ? "frame" : "frame folded";
  const box = shape("rect", { width, height, rx: node?.round ? 14 : 5 });
  const group = shape("g", {
    class: `${kind} ${styleName(item.style)}`,
    transform: `translate(${item.x - width / 2} ${item.y})`,
  }, box);
  if (item.open) group.append(shape("rect", { class: "handle", width, height: titleHeight }));
  else group.append(shape("title", {}, lines.join("\n")));
  lines.forEach((line, i) => {
    const text = line.length > longestLine ? `${line.slice(0, longestLine - 1)}…` : line;
    group.append(shape("text", { x: item.open ? 7 : 11, y: 15.5 + i * lineHeight, class: i ? "" : "first" }, text));
  });
  group.append(shape("text", { class: "mark", x: width - 3, y: 4 }));
  const shade = tintOf(tree, item, tint);
  if (shade) {
    const goldenAngle = 137.5; // keeps the hues of neighboring kinds apart
    const { kinds } = tree.graph.tints[tint];
    const [hue, share] = kinds ? [210 + shade.level * goldenAngle, 16] : [28, 6 + 0.36 * shade.level];
    box.style.fill = `color-mix(in srgb, hsl(${hue} 90% 52%) ${share}%, var(--paper))`;
  }
  return group;
}

/**
 * @param {Leg[]} legs
 * @param {number} fanOut how many edges leave its source
 */
function drawEdge(legs, fanOut) {
  const { edge, from } = legs[0].link;
  /** @type {Run[]} */
  const runs = legs.flatMap(({ frame, runs }) =>
    runs.map((run) => ({ x: run.x + frame.x, from: run.from + frame.y, to: run.to + frame.y, up: run.up })));
  const [first, last] = [runs[0], runs[runs.length - 1]];
  let path = `M${first.x} ${first.from}V${first.to}`;
  for (let i = 1; i < runs.length; i++) {
    const [a, b] = [runs[i - 1], runs[i]];
    const reach = a.up || b.up ? 19 : (b.from - a.to) / 2;
    path += `C${a.x} ${a.to + (a.up ? -reach : reach)} ${b.x} ${b.from + (b.up ? reach : -reach)} ${b.x} ${b.from}`;
    path += `V${b.to}`;
  }
  const group = shape("g", { class: `edge ${styleName(edge.style)} ${strokeOf(edge)}` },
    shape("path", { d: path }), shape("path", { class: "tip", d: `M${last.x} ${last.to}l-3.5 -7h7z` }));
  if (edge.label) {
    // Two labels fit below a box, one to each side. More go to the edges' other ends.
    const toLeft = fanOut === 2 && first.x < from.x;
    const [x, y] = fanOut > 2 ? [last.x + 6, last.to - 6] : [first.x + (toLeft ? -6 : 6), first.from + 12];
    group.append(shape("text", { x, y, "text-anchor": toLeft ? "end" : "start" }, edge.label));
  }
  return group;
}
