// What a study's columns say of one trial.

/** @import { Column, Study } from "#data" */
/** @import { Child } from "#dom" */
import { element, note } from "#dom";
import { icon, kindsOf, labelOf } from "#marks";
import { aimOf, columnOf, parametersOf } from "#study";

/**
 * @param {Study} study
 * @param {number} row
 */
export function standingOf(study, row) {
  const kind = kindsOf(study)[row] ?? "pending";
  const state = columnOf(study, "state")?.texts[row];
  const reason = columnOf(study, "trial.reason")?.texts[row];
  const words = [labelOf(study, kind)];
  if (state && state !== kind && state !== "complete") words.push(state);
  if (row === study.baseline) words.push("the defaults");
  return [
    element("p", { class: "standing" }, icon(kind), words.join(" · ")),
    reason && element("pre", { class: kind === "failed" ? "reason error" : "reason" }, reason),
  ];
}

/**
 * @param {Study} study
 * @param {number} row
 */
export function metricsOf(study, row) {
  const measured = study.columns.filter((column) => column.role === "metric" && column.texts[row] !== null);
  if (measured.length === 0) return [];
  const lines = measured.map((column) => lineOf(column.name, column.texts[row], aimOf(study, column.name)));
  return [element("h3", {}, "Metrics"), ...lines];
}

/**
 * @param {Study} study
 * @param {number} row
 */
export function settingPartsOf(study, row) {
  const parameters = parametersOf(study);
  const unset = parameters.filter((column) => column.texts[row] === null).map((column) => column.name);
  return [
    element("h3", {}, "Setting"),
    ...parameters.filter((column) => column.texts[row] !== null).map((column) => parameterLine(column, row)),
    unset.length > 0 && note(`Not set in this trial: ${unset.join(", ")}.`),
  ];
}

/**
 * @param {Column} column
 * @param {number} row
 */
function parameterLine({ name, texts, parameter }, row) {
  const text = texts[row] === "" ? '""' : texts[row];
  if (!parameter) return lineOf(name, text, "no longer a parameter");
  if (parameter.default === null || parameter.default === texts[row]) return lineOf(name, text);
  return lineOf(name, element("mark", {}, text), `default ${parameter.default || '""'}`);
}

/**
 * Each is a list by itself, so an update replaces only the lines that have changed.
 * @param {string} name
 * @param {Child} value
 * @param {string} [remark]
 */
export function lineOf(name, value, remark) {
  const aside = remark && element("dd", { class: "note" }, remark);
  return element("dl", { class: "line" }, element("dt", {}, name), element("dd", {}, value), aside);
}
