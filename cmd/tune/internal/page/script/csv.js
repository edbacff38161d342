// Trials as a file for a spreadsheet, written as tune trials --format csv writes them.

/** @import { Column, Study } from "#data" */
import { element } from "#dom";

/** It matches text that a spreadsheet would run as a formula, and such text behind apostrophes. */
const active = /^'*([\t\n\f\r ]*[=+@-]|[\t\r])/;

/**
 * The apostrophe keeps text from being run. tune import takes it off again.
 * @param {string} text
 */
function inert(text) {
  return active.test(text) ? `'${text}` : text;
}

/** @param {string} text */
function field(text) {
  return /^\s|[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * @param {Column} column
 * @param {number} row
 */
function cellOf(column, row) {
  const text = column.texts[row] ?? "";
  return column.kind === "number" && !column.units ? text : field(inert(text));
}

/**
 * @param {Study} study
 * @param {number[]} rows
 */
export function csvOf({ columns }, rows) {
  const header = columns.map((column) => field(inert(column.name)));
  const lines = [header, ...rows.map((row) => columns.map((column) => cellOf(column, row)))];
  return lines.map((cells) => `${cells.join(",")}\n`).join("");
}

/**
 * @param {Study} study
 * @param {number[]} rows
 */
export function download(study, rows) {
  const href = URL.createObjectURL(new Blob([csvOf(study, rows)], { type: "text/csv" }));
  element("a", { href, download: `${study.name}-trials.csv` }).click();
  URL.revokeObjectURL(href);
}
