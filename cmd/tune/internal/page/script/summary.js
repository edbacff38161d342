// One trial in short: its results, its setting and its command.

/** @import { Store } from "#store" */
import { button, copyable, definitions, element, fill, note } from "#dom";
import { columnOf, goalsOf, objectiveOf, settingOf, shown } from "#study";

/**
 * @param {Store} store
 * @param {number} row
 * @param {string} [label]
 */
export function trialLink(store, row, label = `trial ${row + 1}`) {
  return button(label, () => store.open(row), { class: "link", "data-row": String(row) });
}

/** A trial's command, which may have to be fetched. */
export class CommandBox {
  #store;
  #withNotes;
  element = element("div");
  /** It counts the calls of show, so that a slow answer to an earlier one is dropped. */
  #turn = 0;
  #shownKey = "";

  /**
   * @param {Store} store
   * @param {{withNotes: boolean}} options
   */
  constructor(store, { withNotes }) {
    this.#store = store;
    this.#withNotes = withNotes;
  }

  /** @param {number | null} row */
  show(row) {
    const key = JSON.stringify([this.#store.identity, row]);
    if (key !== this.#shownKey) fill(this.element, []); // another trial's command must never stand under this one
    this.#shownKey = key;
    this.#turn++;
    if (row !== null) void this.#fetch(row, this.#turn);
  }

  /**
   * @param {number} row
   * @param {number} turn
   */
  async #fetch(row, turn) {
    const { source, study } = this.#store;
    const parts = await source.trial(study.name, row).then(
      ({ command, notes }) => [command !== "" && copyable(command), ...(this.#withNotes ? notes.map(note) : [])],
      () => [note("Its command could not be fetched.")],
    );
    if (turn === this.#turn) fill(this.element, parts);
  }
}

/**
 * A trial's results and its setting.
 * @param {import("#data").Study} study
 * @param {number} row
 */
export function summaryOf(study, row) {
  return [definitions(resultsOf(study, row), "large"), definitions(settingOf(study, row), "setting")];
}

/**
 * A trial's objectives and constrained metrics.
 * @param {import("#data").Study} study
 * @param {number} row
 * @returns {[string, string][]}
 */
function resultsOf(study, row) {
  return goalsOf(study).map((metric) => {
    const column = columnOf(study, metric);
    const match = objectiveOf(study, metric)?.match ?? null;
    const name = match === null ? metric : `${metric}, to match ${match}`;
    return [name, (column && shown(column, row)) || "not measured"];
  });
}
