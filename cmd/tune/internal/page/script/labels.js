// The labels that a column has, and how typed text is matched with them.

/** @import { Column, Study } from "#data" */
import { kinds } from "#marks";

/** No parameter or metric can have this name. */
export const standingName = "trial.standing";

/** @type {WeakMap<Study, Column>} */
const standingColumns = new WeakMap();

/**
 * The study's columns, and the standings as a further one.
 * @param {Study} study
 */
export function allColumns(study) {
  const standing = standingColumns.get(study) ?? {
    name: standingName,
    role: "other",
    kind: "label",
    texts: study.standings,
    units: null,
    amounts: null,
    parameter: null,
  };
  standingColumns.set(study, standing);
  return [...study.columns, standing];
}

/** @type {WeakMap<Column, Map<string, string[]>>} */
const indexes = new WeakMap();

/**
 * The labels that a column has or may get, by their loose spelling.
 * @param {Column} column
 */
function indexOf(column) {
  let index = indexes.get(column);
  if (!index) {
    index = new Map();
    const declared = column.name === standingName ? kinds : (column.parameter?.levels ?? []);
    for (const label of new Set([...declared, ...(column.kind === "label" ? column.texts : [])])) {
      if (label !== null) index.set(loosely(label), [...(index.get(loosely(label)) ?? []), label]);
    }
    indexes.set(column, index);
  }
  return index;
}

/** @param {Column} column */
export function labelsOf(column) {
  return [...indexOf(column).values()].flat();
}

/**
 * The labels that a text spells. As in the commands, letter case and the spacing of a list matter only between
 * labels that differ in nothing else.
 * @param {Column} column
 * @param {string} text
 */
export function labelsSpelled(column, text) {
  const alike = indexOf(column).get(loosely(text)) ?? [];
  return alike.includes(text) ? [text] : alike;
}

/** @param {string} text */
export function caseless(text) {
  return text.normalize().toLowerCase();
}

/** @type {Record<string, string>} */
const asInJSON = { "(": "[", ")": "]" };

/** @param {string} text */
function loosely(text) {
  if (!/^[[(].*[\])]$/s.test(text)) return caseless(text);
  const listPart = /"[^"]*"|'([^']*)'|[()\s]/g;
  return caseless(text).replace(listPart, (part, /** @type {string | undefined} */ inApostrophes) => {
    if (inApostrophes !== undefined) return `"${inApostrophes}"`;
    return part.startsWith('"') ? part : (asInJSON[part] ?? "");
  });
}
