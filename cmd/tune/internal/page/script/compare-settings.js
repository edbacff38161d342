// How the best settings of several studies differ.

/** @import { Column, Study } from "#data" */
import { letterOf } from "#compare-lines";
import { element, fill, note, scrolling } from "#dom";
import { bestFirst, goalsOf, numbersOf, objectiveOf, parametersOf, recommendedRows, shown } from "#study";

/**
 * A cell's value is exact, and is what is compared. It is null where the text says why there is none.
 * @typedef {{text: string, value: string | number | null}} Cell
 */

/** @typedef {{study: Study, row: number | null}} Best */

export class ComparedSettings {
  #head = element("tr");
  #body = element("tbody");
  #notes = element("div");
  element = element(
    "div",
    {},
    element("h3", {}, "Best settings"),
    scrolling("Best settings", element("table", {}, element("thead", {}, this.#head), this.#body)),
    this.#notes,
  );

  /**
   * @param {Study[]} studies
   * @param {string | null} metric an objective of them all
   */
  show(studies, metric) {
    const bests = studies.map((study) => bestOf(study, metric));
    const titles = studies.map((study, i) => element("th", { scope: "col" }, `${letterOf(i)}: ${study.name}`));
    fill(this.#head, [element("td"), ...titles]);

    const goals = new Set(studies.flatMap(goalsOf));
    const parameters = new Set(studies.flatMap(parametersOf).map((column) => column.name));
    const aims = studies.map(({ goal }) => ({ text: goal, value: goal }));
    const counts = studies.map((study) => study.counts);
    fill(this.#body, [
      comparedRow("Goal", aims),
      plainRow("Trials", counts),
      plainRow("Recommended trial", bests.map(trialText)),
      ...[...goals].map((name) => comparedRow(name, cellsOf(bests, "metric", name))),
      ...[...parameters].map((name) => comparedRow(name, cellsOf(bests, "parameter", name))),
    ]);
    const notes = studies.flatMap((study) => frontNotes(study, metric));
    if (studies.some((study) => study.answer.estimate)) {
      notes.push(note("Under noise, the recommended trial need not be the one that was measured best."));
    }
    fill(this.#notes, notes);
  }
}

/**
 * @param {Study} study
 * @param {string | null} metric
 */
function leadingObjective(study, metric) {
  return objectiveOf(study, metric) ?? study.objectives[0];
}

/**
 * The recommended trial or, of a front, the best in one objective.
 * @param {Study} study
 * @param {string | null} metric
 * @returns {Best}
 */
function bestOf(study, metric) {
  const objective = leadingObjective(study, metric);
  if (!objective) return { study, row: null };
  return { study, row: bestFirst(study, objective.metric, recommendedRows(study))[0] ?? null };
}

/**
 * @param {Study} study
 * @param {string | null} metric
 */
function frontNotes(study, metric) {
  const size = recommendedRows(study).length;
  if (size < 2) return [];
  const leading = leadingObjective(study, metric)?.metric;
  return [note(`“${study.name}” has a front of ${size} trials. This is the one with the best ${leading}.`)];
}

/** @param {Best} best */
function trialText({ study, row }) {
  if (row !== null) return String(row + 1);
  if (study.answer.inContexts.length > 0) return "it depends on the context";
  return study.answer.rows.length > 0 ? "none keeps the constraints" : "none yet";
}

/**
 * A study without a best trial has no cell.
 * @param {Best[]} bests
 * @param {Column["role"]} role
 * @param {string} name
 * @returns {(Cell | null)[]}
 */
function cellsOf(bests, role, name) {
  return bests.map(({ study, row }) => {
    const column = study.columns.find((column) => column.name === name && column.role === role);
    if (!column) return { text: "not in this study", value: null };
    if (row === null) return null;
    const text = column.texts[row] ?? null;
    if (text === null) return { text: role === "metric" ? "not measured" : "not used", value: null };
    return { text: shown(column, row), value: column.amounts ? (numbersOf(column)[row] ?? null) : text };
  });
}

/**
 * @param {string} name
 * @param {(Cell | null)[]} cells
 */
function comparedRow(name, cells) {
  const differs = new Set(cells.flatMap((cell) => (cell ? [cell.value] : []))).size > 1;
  const title = element("th", { scope: "row" }, name, differs && element("span", { class: "sign" }, " differs"));
  const values = cells.map((cell) => element("td", cell?.value === null ? { class: "note" } : {}, cell?.text));
  return element("tr", differs ? { class: "differs" } : {}, title, ...values);
}

/**
 * @param {string} name
 * @param {string[]} texts
 */
function plainRow(name, texts) {
  return element("tr", {}, element("th", { scope: "row" }, name), ...texts.map((text) => element("td", {}, text)));
}
