// What the views of an analysis share: the axis of a parameter, and the levels that a metric is held to.

/** @import { Analysis, Study, Sweep } from "#data" */
/** @import { Axis } from "#scale" */
import { rounded } from "#format";
import { axisOf } from "#scale";
import { columnOf, objectiveOf } from "#study";

/**
 * The axis of a parameter that is swept through numbers.
 * @param {Study} study
 * @param {Sweep} sweep
 * @param {number[]} further values that it must also hold
 */
export function axisOfSweep(study, { param, numbers }, ...further) {
  const column = columnOf(study, param);
  const name = column?.parameter?.unit ?? "";
  const size = column?.units?.[name];
  const values = numbers ?? [];
  const axis = axisOf(param, [...values, ...further], { log: column?.parameter?.log ?? false });
  return size ? { ...axis, unit: { size, name } } : { ...axis, whole: values.every(Number.isInteger) };
}

/**
 * An axis for some estimates. It has a log scale only if that suits the measurements too, as an estimate of 0 is
 * often a tiny positive number.
 * @param {Analysis} analysis
 * @param {number[]} estimates
 */
export function axisOfEstimates({ metric, checks }, estimates) {
  const measured = checks.map((check) => check.measured);
  return axisOf(metric, estimates, axisOf(metric, measured).log ? {} : { log: false });
}

/** A model's estimate is good to no more digits. */
export const estimateDigits = 4;

/**
 * @param {Axis} axis
 * @param {number} value
 */
export function valueOn({ unit }, value) {
  return rounded(value / (unit?.size ?? 1), estimateDigits) + (unit?.name ?? "");
}

/**
 * Says so if a sweep has only some of a parameter's choices, and is "" otherwise.
 * @param {Study} study
 * @param {Sweep} sweep
 */
export function choicesLeftOut(study, { param, texts }) {
  const all = columnOf(study, param)?.parameter?.levels.length ?? 0;
  return texts.length < all ? `Only ${texts.length} of the ${all} choices of ${param} are shown.` : "";
}

/** @typedef {{value: number, label: string}} Level */

/**
 * A metric's bounds, and its value to match.
 * @param {Study} study
 * @param {string} metric
 * @returns {Level[]}
 */
export function levelsOf(study, metric) {
  const bounds = study.constraints
    .filter((constraint) => constraint.metric === metric)
    .map(({ bound, atLeast }) => ({ value: bound, label: `${atLeast ? "at least" : "at most"} ${bound}` }));
  const match = objectiveOf(study, metric)?.match ?? null;
  return match === null ? bounds : [...bounds, { value: match, label: `match ${match}` }];
}
