// Ways to read a study's data.

/** @import { Column, Objective, Study } from "#data" */
import { rounded } from "#format";

/**
 * @param {Study} study
 * @param {string} name
 */
export function columnOf(study, name) {
  return study.columns.find((column) => column.name === name);
}

/** @type {WeakMap<Column, Float64Array>} */
const parsed = new WeakMap();

/**
 * Each row's number, in bytes or seconds if it has a unit. It is NaN where there is none, and for a label.
 * @param {Column} column
 */
export function numbersOf(column) {
  let numbers = parsed.get(column);
  if (!numbers) {
    const values = column.amounts ?? column.texts;
    numbers = new Float64Array(values.length).fill(NaN);
    for (let row = 0; row < values.length && column.kind === "number"; row++) numbers[row] = Number(values[row] ?? NaN);
    parsed.set(column, numbers);
  }
  return numbers;
}

/**
 * @param {Study} study
 * @param {string} metric
 */
export function metricOf(study, metric) {
  const column = columnOf(study, metric);
  return column ? numbersOf(column) : new Float64Array(study.standings.length).fill(NaN);
}

/** @param {Study} study */
export function parametersOf(study) {
  return study.columns.filter((column) => column.role === "parameter");
}

/**
 * The objectives, and then the further metrics that have a constraint.
 * @param {Study} study
 */
export function goalsOf(study) {
  return [...new Set([...study.objectives, ...study.constraints].map((goal) => goal.metric))];
}

/**
 * It is undefined for a metric that is no objective.
 * @param {Study} study
 * @param {string | null} metric
 */
export function objectiveOf(study, metric) {
  return study.objectives.find((objective) => objective.metric === metric);
}

/** @param {Study} study */
export function rowsOf(study) {
  return [...study.standings.keys()];
}

/**
 * A cell for display. A metric is rounded; a parameter never is, since people copy it.
 * @param {Column} column
 * @param {number} row
 */
export function shown(column, row) {
  const text = column.texts[row] ?? "";
  return column.role === "metric" && text !== "" ? rounded(Number(text)) : text;
}

/**
 * The names and texts of the parameters that a trial has.
 * @param {Study} study
 * @param {number} row
 * @returns {[string, string][]}
 */
export function settingOf(study, row) {
  const active = parametersOf(study).filter((column) => typeof column.texts[row] === "string");
  return active.map((column) => [column.name, shown(column, row)]);
}

/**
 * Turns a value into one for which lower is better.
 * @param {Objective} objective
 * @param {number} value
 */
export function lossOf({ direction, match }, value) {
  if (match !== null) return Math.abs(value - match);
  return direction === "maximize" ? -value : value;
}

/**
 * The rows that tune best recommends. There are none if no trial keeps the constraints.
 * @param {Study} study
 */
export function recommendedRows(study) {
  return study.answer.feasible ? study.answer.rows : [];
}

/**
 * The line of the best so far.
 * @param {number[]} records
 * @param {ArrayLike<number>} places
 * @param {ArrayLike<number>} values
 * @param {number} end
 * @returns {[number, number][]}
 */
export function staircase(records, places, values, end) {
  return records.flatMap((row, i) => {
    const value = values[row] ?? NaN;
    const until = places[records[i + 1] ?? -1] ?? end;
    return /** @type {[number, number][]} */ ([
      [places[row] ?? NaN, value],
      [until, value],
    ]);
  });
}

/**
 * @param {Study} study
 * @param {string} metric
 */
export function analysisOf(study, metric) {
  return study.analyses.find((analysis) => analysis.metric === metric);
}

/**
 * Sorts some rows by a metric. One that is only constrained is better the further it lies from its bound.
 * @param {Study} study
 * @param {string} metric
 * @param {number[]} rows
 */
export function bestFirst(study, metric, rows) {
  const values = metricOf(study, metric);
  const objective = objectiveOf(study, metric);
  const hasFloor = study.constraints.some((goal) => goal.metric === metric && goal.atLeast);
  /** @param {number} row */
  const loss = (row) => {
    const value = values[row] ?? NaN;
    if (objective) return lossOf(objective, value);
    return hasFloor ? -value : value;
  };
  return [...rows].sort((a, b) => loss(a) - loss(b));
}

/**
 * What the study asks of a metric, or "".
 * @param {Study} study
 * @param {string} name
 */
export function aimOf({ objectives, constraints }, name) {
  const aims = objectives.filter(({ metric }) => metric === name);
  const bounds = constraints.filter(({ metric }) => metric === name);
  return [
    ...aims.map(({ direction, match }) => (match === null ? direction : `match ${match}`)),
    ...bounds.map(({ atLeast, bound }) => `${atLeast ? "at least" : "at most"} ${bound}`),
  ].join(", ");
}
