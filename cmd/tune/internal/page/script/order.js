// The order of the trials in the table, which a trial's panel and the download follow too.

/** @import { Column, Study } from "#data" */
/** @import { Order, Store } from "#store" */
import { compareDigits } from "#amount";
import { allColumns, labelsOf, standingName } from "#labels";
import { kinds, kindsOf } from "#marks";
import { numbersOf, rowsOf } from "#study";

/** @type {WeakMap<Study, {order: Order, rows: number[]}>} */
const latest = new WeakMap();

/**
 * The selected rows, in order.
 * @param {Store} store
 */
export function listedRows(store) {
  const { study, order } = store;
  let sorted = latest.get(study);
  if (sorted?.order !== order) {
    sorted = { order, rows: sortedRows(study, order) };
    latest.set(study, sorted);
  }
  return sorted.rows.filter((row) => store.isSelected(row));
}

/**
 * Rows without a value come last in either direction, and equal ones stay in the order of their numbers.
 * @param {Study} study
 * @param {Order} order
 */
export function sortedRows(study, { name, descending }) {
  const column = allColumns(study).find((candidate) => candidate.name === name);
  const rows = rowsOf(study);
  if (!column) return rows;
  const keys = keysOf(study, column);
  const hasKey = (/** @type {number} */ row) => !Number.isNaN(keys[row]);
  /** @type {(a: number, b: number) => number} */
  const compare = (a, b) => {
    const [one, other] = [keys[a] ?? 0, keys[b] ?? 0];
    const mayBeRounded = one === other && Math.abs(one) > Number.MAX_SAFE_INTEGER;
    return mayBeRounded ? compareDigits(column.texts[a] ?? "", column.texts[b] ?? "") : one - other;
  };
  const sorted = rows.filter(hasKey).sort(descending ? (a, b) => compare(b, a) : compare);
  return sorted.concat(rows.filter((row) => !hasKey(row)));
}

/**
 * A number for each row to sort it by, or NaN.
 * @param {Study} study
 * @param {Column} column
 * @returns {ArrayLike<number>}
 */
function keysOf(study, column) {
  if (column.name === standingName) return kindsOf(study).map((kind) => -kinds.indexOf(kind));
  if (column.kind === "number") return numbersOf(column);
  const levels = column.parameter?.ordered ? column.parameter.levels : [];
  const alphabetical = labelsOf(column).sort(new Intl.Collator("en").compare);
  const ranks = new Map([...new Set([...levels, ...alphabetical])].map((label, rank) => [label, rank]));
  return column.texts.map((text) => (text ? (ranks.get(text) ?? NaN) : NaN));
}
