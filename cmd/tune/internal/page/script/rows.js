// Charts with a row for each label. They are HTML, so any number of labels of any length can be read.

/** @import { Child } from "#dom" */
/** @import { Axis } from "#scale" */
import { button, element, fill } from "#dom";
import { scaleOf, ticksOf } from "#scale";

/** The width of a row's track, in percent. */
export const wholeTrack = 100;
/** Asking for so many ticks gives at least two round ones. */
const wantedTicks = 5;
/** So many labels fit under a track on a phone. */
const mostTicks = 3;

/**
 * @param {Child} label
 * @param {Child[]} marks they lie on the track
 * @param {string} [text] what the marks show
 */
export function labelledRow(label, marks, text = "") {
  return element(
    "div",
    { class: "row" },
    element("span", { class: "label" }, label),
    element("span", { class: "track" }, ...marks),
    element("span", { class: "value" }, text),
  );
}

/**
 * A mark on a track, between two places in percent.
 * @param {string} kind a class
 * @param {number} from
 * @param {number} [to] without it, the style gives the width
 */
export function trackMark(kind, from, to) {
  const width = to === undefined ? "" : `width: ${to - from}%`;
  return element("span", { class: kind, style: `left: ${from}%; ${width}` });
}

/**
 * The last rows, which tell what the tracks measure.
 * @param {Axis} axis
 * @param {number} [margin] in percent, at each end
 */
export function axisRows(axis, margin = 0) {
  const scale = scaleOf(axis, margin, wholeTrack - margin);
  const all = ticksOf(axis, wantedTicks);
  const fitting = all.filter((_, i) => i % Math.ceil(all.length / mostTicks) === 0);
  const ticks = fitting.map(({ value, label }) =>
    element("span", { class: "tick", style: `left: ${scale.at(value)}%` }, label),
  );
  const title = element("span", { class: "title" }, axis.title + (axis.log ? " (log scale)" : ""));
  return [labelledRow("", ticks), labelledRow("", [title])];
}

/** Shows the first of some things, and the rest on request. It says how many it leaves out. */
export class Shortlist {
  #first;
  #isWhole = false;
  #text = element("span", { class: "note" });
  #toggle;

  /**
   * @param {number} first how many it shows unasked
   * @param {() => void} onChange
   */
  constructor(first, onChange) {
    this.#first = first;
    this.#toggle = button("", () => {
      this.#isWhole = !this.#isWhole;
      onChange();
    });
    this.element = element("div", { class: "controls" }, this.#text, this.#toggle);
  }

  /**
   * @template Thing
   * @param {Thing[]} things the most important first
   */
  of(things) {
    const shown = this.#isWhole ? things : things.slice(0, this.#first);
    this.element.hidden = things.length <= this.#first;
    fill(this.#text, [!this.#isWhole && `These are the ${shown.length} most important of ${things.length}.`]);
    fill(this.#toggle, [this.#isWhole ? `Show only the first ${this.#first}` : `Show all ${things.length}`]);
    return shown;
  }
}
