// What matters: each parameter's share of a metric's variation.

/** @import { Analysis } from "#data" */
import { element, fill, note } from "#dom";
import { percent } from "#format";
import { labelledRow, Shortlist, trackMark, wholeTrack } from "#rows";

/** So many bars can be taken in at a glance. */
const firstBars = 10;

export class Importances {
  #importances = /** @type {Analysis["importances"]} */ ([]);
  #rows = element("div", { class: "rows" });
  #shortlist = new Shortlist(firstBars, () => this.#update());
  element = element(
    "div",
    { class: "importances" },
    element("h3", {}, "What matters"),
    note("Each parameter's share of the metric's variation over the whole space."),
    this.#rows,
    element(
      "p",
      { class: "legend" },
      element("span", {}, element("span", { class: "swatch main" }), "alone"),
      element("span", {}, element("span", { class: "swatch total" }), "in all, with its interactions"),
    ),
    this.#shortlist.element,
  );

  /** @param {Analysis} analysis */
  show({ importances }) {
    this.#importances = importances;
    this.element.hidden = importances.length === 0;
    this.#update();
  }

  #update() {
    const rows = this.#shortlist.of(this.#importances).map(({ param, main, total }) => {
      const bars = [trackMark("total", 0, wholeTrack * total), trackMark("main", 0, wholeTrack * main)];
      return labelledRow(param, bars, `${percent(main)} alone,\n${percent(total)} in all`);
    });
    fill(this.#rows, rows);
  }
}
