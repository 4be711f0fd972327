// Elements and styled text. Text only ever enters the page as text nodes.

/** @import {Styled} from "./data.js" */

/** The styles of package doc, in its order. */
const styles = "plain dim name id keyword type number string loop branch good warning error accent".split(" ");

/** @param {number} style */
export function styleName(style = 0) {
  return styles[style];
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} press
 * @param {boolean} [pressed] for one of several choices
 */
export function button(label, press, pressed) {
  const made = element("button", "", label);
  made.onclick = press;
  if (pressed !== undefined) made.ariaPressed = String(pressed);
  return made;
}

/** @param {Styled} text */
export function plain(text) {
  return text.replace(/\t./g, "");
}

/**
 * @param {Styled} text
 * @param {(word: string) => string} [linkClass] the classes of a word that can be selected, or ""
 */
export function styled(text, linkClass) {
  const fragment = document.createDocumentFragment();
  let isMember = false; // the x of uv.x is not the variable x
  for (const run of ("A" + text).split("\t")) {
    const style = styleName(run.charCodeAt(0) - "A".charCodeAt(0));
    const span = element("span", style);
    run.slice(1).split(/([%#]?[\p{L}\p{N}_]+)/u).forEach((word, i) => {
      const classes = i % 2 === 1 && style !== "string" && !isMember && linkClass?.(word);
      span.append(classes ? element("a", classes, word) : word);
      if (word) isMember = /(\.|\/|->)$/.test(word);
    });
    span.normalize();
    fragment.append(span);
  }
  return fragment;
}

/**
 * Reports how far the pointer moves until it is released.
 * @param {PointerEvent} down
 * @param {(dx: number, dy: number) => void} moved
 */
export function drag(down, moved) {
  const released = new AbortController();
  const options = { signal: released.signal };
  addEventListener("pointermove", (e) => moved(e.clientX - down.clientX, e.clientY - down.clientY), options);
  addEventListener("pointerup", () => released.abort(), options);
  addEventListener("pointercancel", () => released.abort(), options);
}
