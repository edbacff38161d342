// A test of one column, such as loss < 0.1 or optimizer = adam.

/** @import { Column, Study } from "#data" */
import { amountOf, compareDigits, partsOf } from "#amount";
import { caseless, labelsOf, labelsSpelled, standingName } from "#labels";
import { kindsOf } from "#marks";
import { nearest } from "#nearest";
import { numbersOf } from "#study";
import { quoted } from "#tokens";

/** @typedef {(row: number) => boolean} Passes */
/** @typedef {{text: string, passes: Passes, note?: string}} Test its text can be read in only one way */
/** @typedef {{problem: string, offers: string[]}} Problem the offers are terms to type instead */

/**
 * The results of a comparison that each operator accepts.
 * @type {Record<string, number[]>}
 */
const acceptedSigns = { "<": [-1], "<=": [-1, 0], "=": [0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1] };

/** @param {string} operator */
export function isSearch(operator) {
  return operator.endsWith("~");
}

/**
 * @param {string} name
 * @param {string} operator
 * @param {string} value
 */
export function spelled(name, operator, value) {
  return `${quoted(name)} ${operator} ${quoted(value)}`;
}

/**
 * @param {Study} study
 * @param {Column} column
 * @param {string} operator
 * @param {string} value
 * @returns {Test | Problem}
 */
export function comparison(study, column, operator, value) {
  const text = spelled(column.name, operator, value);
  const isEquality = ["=", "==", "!="].includes(operator);
  const wanted = !operator.startsWith("!");
  if (isSearch(operator)) return { text, passes: search([column], operator, value) };
  if (isEquality && value === "") return { text, passes: (row) => !column.texts[row] === wanted };

  const labels = labelsSpelled(column, value);
  if (column.kind === "number" && !(isEquality && labels.length === 1)) return ofNumbers(column, operator, value);
  if (!isEquality && !column.parameter?.ordered) {
    const offers = [spelled(column.name, "=", value)];
    return { problem: `${column.name} has labels without an order, so ${operator} cannot compare them.`, offers };
  }
  const [label] = labels;
  if (label === undefined || labels.length > 1) return noSuchLabel(column, operator, value);
  const passes = isEquality ? equality(study, column, label, wanted) : ofLevels(column, operator, label);
  return { text: spelled(column.name, operator, label), passes };
}

/**
 * Passes the rows that have the text somewhere in one of the columns or, for !~, in none.
 * @param {Column[]} columns
 * @param {string} operator
 * @param {string} text
 * @returns {Passes}
 */
export function search(columns, operator, text) {
  const part = caseless(text);
  const known = /** @type {Map<string, boolean>} */ (new Map()); // most labels come many times
  const contains = (/** @type {string} */ cell) => {
    if (!known.has(cell)) known.set(cell, caseless(cell).includes(part));
    return known.get(cell);
  };
  return (row) => columns.some((column) => contains(column.texts[row] ?? "")) === (operator === "~");
}

/**
 * @param {Study} study
 * @param {Column} column
 * @param {string} label
 * @param {boolean} wanted
 * @returns {Passes}
 */
function equality(study, column, label, wanted) {
  const texts = column.name === standingName && label === "recommended" ? kindsOf(study) : column.texts;
  return (row) => texts[row] !== null && (texts[row] === label) === wanted;
}

/**
 * @param {Column} column
 * @param {string} operator
 * @param {string} label
 * @returns {Passes}
 */
function ofLevels(column, operator, label) {
  const levels = column.parameter?.levels ?? [];
  const ranks = /** @type {Map<string | null | undefined, number>} */ (new Map(levels.map((text, i) => [text, i])));
  const bound = ranks.get(label) ?? NaN;
  return (row) => accepts(operator, (ranks.get(column.texts[row]) ?? NaN) - bound);
}

/**
 * @param {Column} column
 * @param {string} operator
 * @param {string} value
 * @returns {Test | Problem}
 */
function ofNumbers(column, operator, value) {
  const typed = amountOf(value, column.units);
  if (Number.isNaN(typed)) return noNumber(column, operator, value);
  const numbers = numbersOf(column);
  const bound = numbers[column.texts.indexOf(value)] ?? typed; // a cell equals its own text, whatever its unit rounds
  return {
    text: spelled(column.name, operator, value),
    passes(row) {
      const number = numbers[row] ?? NaN;
      return accepts(operator, number === bound ? compareDigits(column.texts[row] ?? "", value) : number - bound);
    },
  };
}

/**
 * @param {string} operator
 * @param {number} difference NaN, for a missing value, is never accepted
 */
function accepts(operator, difference) {
  return acceptedSigns[operator]?.includes(Math.sign(difference)) ?? false;
}

/**
 * @param {Column} column
 * @param {string} operator
 * @param {string} value
 * @returns {Problem}
 */
function noNumber(column, operator, value) {
  if (!column.units) return { problem: `${column.name} has numbers, and “${value}” is not one.`, offers: [] };
  const parts = partsOf(value);
  const ownUnit = column.parameter?.unit ? [column.parameter.unit] : [];
  const units = parts?.unit ? nearest(parts.unit, Object.keys(column.units)) : ownUnit;
  const count = value.slice(0, value.length - (parts?.unit.length ?? 0)).trim();
  return {
    problem: `${column.name} needs a number with one of its units, and “${value}” is not that.`,
    offers: parts ? units.map((unit) => spelled(column.name, operator, count + unit)) : [],
  };
}

/** A column with no more labels than these has them all offered, if none is near. */
const fewLabels = 8;

/**
 * @param {Column} column
 * @param {string} operator
 * @param {string} value
 * @returns {Problem}
 */
function noSuchLabel(column, operator, value) {
  const labels = labelsOf(column);
  const near = nearest(value, labels);
  const offered = near.length === 0 && labels.length <= fewLabels ? labels : near;
  const offers = offered.map((label) => spelled(column.name, operator, label));
  if (labels.some((label) => caseless(label).includes(caseless(value)))) {
    offers.push(spelled(column.name, operator === "!=" ? "!~" : "~", value));
  }
  return { problem: `${column.name} has no label “${value}”.`, offers };
}
