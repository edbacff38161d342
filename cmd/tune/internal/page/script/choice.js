// The trials that are left to choose from in a trade-off.

/** @import { Store } from "#store" */
import { button, element, fill, note, table } from "#dom";
import { count } from "#format";
import { bestFirst, columnOf, goalsOf, parametersOf, recommendedRows, rowsOf, shown } from "#study";
import { CommandBox, summaryOf, trialLink } from "#summary";

/** So many cells of the front are laid out in a few hundredths of a second. */
const cellsAtOnce = 3000;

/** The selected trials of the front or, with one objective, of all; and the one that the reader has taken. */
export class Choice {
  #store;
  #trial = element("div");
  #command;
  #metric = "";
  #taken = /** @type {number | null} */ (null);
  #showsAll = false;
  summary = element("div", { id: "choice" });
  list = element("div", { id: "front" });

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#command = new CommandBox(store, { withNotes: true });
    this.summary.append(this.#trial, this.#command.element);
    store.follow(["selection", "opened"], () => this.#update());
  }

  /** @param {string} metric */
  orderBy(metric) {
    this.#metric = metric;
    this.#update();
  }

  #update() {
    const store = this.#store;
    const { study } = store;
    const hasFront = study.objectives.length > 1;
    const offered = hasFront
      ? recommendedRows(study)
      : rowsOf(study).filter((row) => study.standings[row] === "complete");
    const metric = hasFront ? this.#metric : (study.objectives[0]?.metric ?? "");
    const left = bestFirst(study, metric, offered).filter((row) => store.isSelected(row));
    this.summary.hidden = offered.length === 0;
    this.list.hidden = offered.length === 0 || !hasFront;
    if (store.opened !== null && left.includes(store.opened)) this.#taken = store.opened;
    if (!left.includes(this.#taken ?? -1)) this.#taken = null;

    const row = this.#taken ?? left[0] ?? null;
    const title = this.#taken === null ? `The best measured ${metric} of those left: ` : "Your choice: ";
    const none = [element("h3", {}, hasFront ? "No trial of the front is left." : "No trial is left.")];
    fill(
      this.#trial,
      row === null ? none : [element("h3", {}, title, trialLink(store, row)), ...summaryOf(study, row)],
    );
    this.#command.show(row);
    if (hasFront) this.#listTrials(left, offered.length);
  }

  /**
   * @param {number[]} left
   * @param {number} total
   */
  #listTrials(left, total) {
    const { study } = this.#store;
    const columns = [...goalsOf(study).flatMap((metric) => columnOf(study, metric) ?? []), ...parametersOf(study)];
    const listed = this.#showsAll ? left : left.slice(0, Math.ceil(cellsAtOnce / columns.length));
    const rows = listed.map((row) => [
      trialLink(this.#store, row, String(row + 1)),
      ...columns.map((column) => shown(column, row)),
    ]);
    const showAll = button(`List all ${left.length}`, () => {
      this.#showsAll = true;
      this.#update();
    });
    const within = left.length < total ? `, of which ${left.length} in the selection` : "";
    fill(this.list, [
      note(`The front has ${count(total, "trial")}${within}. No other trial beats one of them in every objective.`),
      table("The front", [["trial", ...columns.map(({ name }) => name)], ...rows]),
      listed.length < left.length &&
        element("p", { class: "note" }, `The first ${listed.length} are listed. `, showAll),
    ]);
  }
}
