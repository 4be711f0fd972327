// Where the bytes go, as nested rectangles.

/** @import {Area} from "./data.js" */
import { button, element } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */

const [captionHeight, leastSide] = [20, 3];

/**
 * @param {HTMLElement} box
 * @param {Area[]} path from the whole file to the area that fills the box
 * @param {(key: string) => void} openSheet
 */
export function showTreemap(box, path, openSheet) {
  const crumbs = path.map((area, i) =>
    button(caption(area), () => showTreemap(box, path.slice(0, i + 1), openSheet), i === path.length - 1));
  const map = element("div", "treemap");
  box.replaceChildren(element("div", "bar", ...crumbs), map);

  /**
   * @param {Area[]} around
   * @param {Rectangle} room
   * @param {number} [hue]
   */
  const fill = (around, room, hue) => {
    const areas = around[around.length - 1].children ?? [];
    squarify(areas, room).forEach(({ x, y, width, height }, i) => {
      if (Math.min(width, height) < leastSide) return;
      const [area, ownHue] = [areas[i], hue ?? 210 + 67 * i];
      const tile = button(height >= captionHeight && width > 30 ? caption(area) : "", () => {
        if (area.key) openSheet(area.key);
        else showTreemap(box, area.children ? [...around, area] : around, openSheet);
      });
      tile.title = `${caption(area)} · ${((100 * area.size) / path[0].size).toFixed(1)}%`;
      Object.assign(tile.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
      const share = 12 + 10 * (around.length - path.length);
      tile.style.background = `color-mix(in srgb, hsl(${ownHue} 70% 52%) ${share}%, var(--paper))`;
      map.append(tile);
      const inner = { x: x + 4, y: y + captionHeight, width: width - 8, height: height - captionHeight - 4 };
      if (Math.min(inner.width, inner.height) > captionHeight) fill([...around, area], inner, ownHue);
    });
  };
  fill(path, { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight });
}

/** @param {Area} area */
function caption(area) {
  return `${area.name} · ${area.size.toLocaleString("en")} B`;
}

/**
 * Fills the shorter side with a strip of areas for as long as that makes them more
 * like squares (Bruls, Huizing and van Wijk).
 * @param {Area[]} areas largest first
 * @param {Rectangle} room
 */
function squarify(areas, { x, y, width, height }) {
  const scale = (width * height) / areas.reduce((sum, area) => sum + area.size, 0);
  const sizes = areas.map((area) => area.size * scale);
  /** @type {Rectangle[]} */
  const tiles = [];
  while (tiles.length < sizes.length) {
    const [first, side, upright] = [tiles.length, Math.min(width, height), width >= height];
    const worst = (/** @type {number} */ sum, /** @type {number} */ least) =>
      Math.max((sizes[first] * side ** 2) / sum ** 2, sum ** 2 / (least * side ** 2));
    let [end, sum] = [first + 1, sizes[first]];
    while (end < sizes.length && worst(sum + sizes[end], sizes[end]) <= worst(sum, sizes[end - 1])) sum += sizes[end++];
    const thickness = sum / side;
    let along = 0;
    for (const size of sizes.slice(first, end)) {
      const length = size / thickness;
      if (upright) tiles.push({ x, y: y + along, width: thickness, height: length });
      else tiles.push({ x: x + along, y, width: length, height: thickness });
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return tiles;
}
