// Elements are built from nodes and text, and never from markup, so users' text stays text.

/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => typeof child === "string" || child instanceof Node);
}

/**
 * Gives a parent these children. Those that are as before stay in place, and so keep their focus, their scroll and
 * any text that is selected in them. A child's listeners must therefore follow from its markup.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const nodes = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  nodes.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
export function section(id, title, ...children) {
  const heading = element("h2", { id: `${id}-title` }, title);
  return element("section", { id, "aria-labelledby": heading.id }, heading, ...children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Record<string, string>} [attributes]
 */
export function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} text */
export function note(text) {
  return element("p", { class: "note" }, text);
}

/**
 * Names and values side by side.
 * @param {[string, Child][]} pairs
 * @param {string} [kind] a class
 */
export function definitions(pairs, kind = "") {
  const items = pairs.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  return element("dl", { class: kind }, ...items);
}

/**
 * A table that scrolls sideways. The first row is its header.
 * @param {string} label
 * @param {Child[][]} rows
 */
export function table(label, [header = [], ...rows]) {
  const head = element("tr", {}, ...header.map((cell) => element("th", { scope: "col" }, cell)));
  const body = rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
  const made = element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
  return scrolling(label, made);
}

/**
 * A box that scrolls, also by keys.
 * @param {string} label
 * @param {Child[]} children
 */
export function scrolling(label, ...children) {
  return element("div", { class: "scroll", tabindex: "0", role: "group", "aria-label": label }, ...children);
}

/**
 * A small picture of one path, to stand in text.
 * @param {Record<string, string>} attributes
 * @param {string} path
 * @param {string} style of the path
 */
export function picture(attributes, path, style) {
  const namespace = "http://www.w3.org/2000/svg";
  const shape = document.createElementNS(namespace, "path");
  shape.setAttribute("d", path);
  shape.setAttribute("style", style);
  const made = document.createElementNS(namespace, "svg");
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.setAttribute("aria-hidden", "true");
  made.append(shape);
  return made;
}

/** It is long enough to read a few words. */
const noticeMilliseconds = 2000;

/**
 * Text with a button that copies it.
 * @param {string} text
 */
export function copyable(text) {
  const code = element("pre", {}, text);
  const copied = element("span", { class: "copied", role: "status" });
  const copy = async () => {
    getSelection()?.selectAllChildren(code); // so the keys can copy it, where the browser does not let a page
    copied.textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "Selected: press Ctrl+C to copy",
    );
    setTimeout(() => copied.replaceChildren(), noticeMilliseconds);
  };
  const copyButton = button("Copy", () => void copy());
  return element("div", { class: "copyable" }, code, copyButton, copied);
}

/** A labelled list to choose from, which keeps the reader's choice while that is on offer. */
export class Picker {
  #select = element("select");

  /**
   * @param {string} label
   * @param {() => void} onChange
   */
  constructor(label, onChange) {
    this.#select.addEventListener("change", onChange);
    this.element = element("label", { class: "picker" }, element("span", {}, label), this.#select);
  }

  get value() {
    return this.#select.value;
  }

  set value(value) {
    this.#select.value = value;
  }

  /**
   * It hides itself if there is nothing to choose.
   * @param {string[]} values
   * @param {string} [otherwise] the choice if the reader's is not among the values; by default the first
   */
  offer(values, otherwise = values[0] ?? "") {
    const chosen = this.#select.length > 0 && values.includes(this.value) ? this.value : otherwise;
    const options = values.map((value) => element("option", { value }, value));
    fill(this.#select, options);
    this.value = chosen;
    this.element.hidden = values.length < 2;
  }
}
