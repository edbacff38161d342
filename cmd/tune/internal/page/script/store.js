// The one state that the views share. Each view builds its elements once, and updates them in place.

/** @import { Study, TrialDetail } from "#data" */

/**
 * Where the data comes from: the page's own blocks, or its server.
 * @typedef {object} Source
 * @property {(name: string) => Promise<Study>} study
 * @property {(name: string, row: number) => Promise<TrialDetail>} trial
 */

/**
 * A part of the selection. It is a test and not a list, so it also holds for trials that come later.
 * @typedef {object} Criterion
 * @property {string} label
 * @property {(study: Study) => (row: number) => boolean} test
 */

/** @typedef {"study" | "selection" | "opened" | "order" | "studies"} Topic */

/** @typedef {{name: string, descending: boolean}} Order by a column's name, which outlasts its place */

export class Store {
  /** The selection is of the trials that meet all these. Each belongs to the view that is its key. */
  criteria = /** @type {Map<string, Criterion>} */ (new Map());
  /** It is 1 for each selected row, and null without criteria. */
  selected = /** @type {Uint8Array | null} */ (null);
  /** The row whose details are shown. */
  opened = /** @type {number | null} */ (null);
  /** It changes when another study is shown, even one of the same name. */
  identity = 0;
  /** How the trials are listed. */
  order = /** @type {Order} */ ({ name: "trial", descending: false });
  #listeners = /** @type {{topics: Topic[], update: () => void}[]} */ ([]);

  /**
   * @param {Source} source
   * @param {string[]} studies the names of those that can be reached
   * @param {Study} study
   */
  constructor(source, studies, study) {
    this.source = source;
    this.studies = studies;
    this.study = study;
  }

  /**
   * Calls update now, and after each change of one of the topics.
   * @param {Topic[]} topics
   * @param {() => void} update
   */
  follow(topics, update) {
    this.#listeners.push({ topics, update });
    update();
  }

  /**
   * Shows a newer state of the study, which keeps the selection, or else another study.
   * @param {Study} study
   * @param {boolean} [isOther] another study may have taken the name
   */
  show(study, isOther = study.name !== this.study.name) {
    if (isOther) this.identity++;
    if (isOther) this.criteria.clear();
    if (isOther || (this.opened ?? 0) >= study.standings.length) this.opened = null;
    this.study = study;
    this.#reselect();
    this.#announce("study", "selection", "opened");
  }

  /** @param {string[]} studies */
  list(studies) {
    this.studies = studies;
    this.#announce("studies");
  }

  /**
   * @param {string} owner
   * @param {Criterion | null} criterion
   */
  select(owner, criterion) {
    if (criterion) this.criteria.set(owner, criterion);
    else if (!this.criteria.delete(owner)) return;
    this.#reselect();
    this.#announce("selection");
  }

  /** @param {number | null} row */
  open(row) {
    this.opened = row;
    this.#announce("opened");
  }

  /** @param {Order} order */
  sort(order) {
    this.order = order;
    this.#announce("order");
  }

  /**
   * Without a selection, every row counts as selected.
   * @param {number} row
   */
  isSelected(row) {
    return this.selected?.[row] !== 0;
  }

  #reselect() {
    const tests = [...this.criteria.values()].map((criterion) => criterion.test(this.study));
    const meetsAll = (/** @type {number} */ row) => Number(tests.every((passes) => passes(row)));
    this.selected = tests.length > 0 ? Uint8Array.from(this.study.standings.keys(), meetsAll) : null;
  }

  /** @param {Topic[]} changed */
  #announce(...changed) {
    for (const { topics, update } of this.#listeners) {
      if (topics.some((topic) => changed.includes(topic))) update();
    }
  }
}
