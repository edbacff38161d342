// How a trial looks in every view. Each standing has a shape too, so colour is never the only sign.

/** @import { Standing, Study } from "#data" */
import { element, picture } from "#dom";
import { recommendedRows } from "#study";

/** @typedef {Standing | "recommended"} Kind */
/** @typedef {{label: string, colour: string, path: string, filled: boolean, dash: number[]}} Mark */

// The shapes are SVG paths about the origin.
const circle = "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0";
const square = "M-3-3h6v6h-6z";
const triangle = "M0-4L4 3H-4z";
const diamond = "M0-5.5L5.5 0L0 5.5L-5.5 0z";
const cross = "M-3-3L3 3M-3 3L3-3";
const bar = "M-4 0H4M4-3V3";
const slashed = `${circle}M-4 4L4-4`;

/**
 * In the order in which they are drawn. A colour is the name of a variable of the style, and a dash is for lines.
 * @type {Record<Kind, Mark>}
 */
export const marks = {
  excluded: { label: "excluded", colour: "muted", path: slashed, filled: false, dash: [1, 3] },
  pending: { label: "no result yet", colour: "muted", path: circle, filled: false, dash: [1, 3] },
  stopped: { label: "stopped early or cut off", colour: "muted", path: bar, filled: false, dash: [4, 3] },
  outside: { label: "outside today's space", colour: "violet", path: square, filled: false, dash: [4, 3] },
  infeasible: { label: "breaks a constraint", colour: "violet", path: triangle, filled: false, dash: [4, 3] },
  failed: { label: "failed", colour: "red", path: cross, filled: false, dash: [4, 3] },
  complete: { label: "complete", colour: "accent", path: circle, filled: true, dash: [] },
  recommended: { label: "recommended", colour: "gold", path: diamond, filled: true, dash: [] },
};

export const kinds = /** @type {Kind[]} */ (Object.keys(marks));

/** @type {WeakMap<Study, Kind[]>} */
const known = new WeakMap();

/**
 * The kind of each row.
 * @param {Study} study
 */
export function kindsOf(study) {
  let all = known.get(study);
  if (!all) {
    all = /** @type {Kind[]} */ ([...study.standings]);
    for (const row of recommendedRows(study)) all[row] = "recommended";
    known.set(study, all);
  }
  return all;
}

/**
 * @param {Study} study
 * @param {Kind} kind
 */
export function labelOf(study, kind) {
  return kind === "recommended" && study.objectives.length > 1 ? "on the front" : marks[kind].label;
}

/**
 * Names a trial, with its kind.
 * @param {Study} study
 * @param {number} row
 */
export function captionOf(study, row) {
  return `Trial ${row + 1}, ${labelOf(study, kindsOf(study)[row] ?? "pending")}`;
}

/**
 * A mark to stand in text.
 * @param {Kind} kind
 */
export function icon(kind) {
  const { path, colour, filled } = marks[kind];
  const style = `stroke: var(--${colour}); fill: ${filled ? `var(--${colour})` : "none"}`;
  return picture({ class: "icon", viewBox: "-7 -7 14 14" }, path, style);
}

/**
 * Explains the marks of some rows.
 * @param {Study} study
 * @param {number[]} rows
 */
export function legend(study, rows) {
  const all = kindsOf(study);
  const used = new Set(rows.map((row) => all[row]));
  const inOrder = kinds.filter((kind) => used.has(kind)).reverse();
  const items = inOrder.map((kind) => element("span", {}, icon(kind), labelOf(study, kind)));
  return element("p", { class: "legend" }, ...items);
}
