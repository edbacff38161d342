// Numbers are rounded here, for display, and nowhere else.

/** @import { Estimate } from "#data" */

/** As many as the commands print. */
const digits = 6;

/** From here on a whole number gets an exponent, as it has no more digits. */
const largestWhole = 1e15;

/**
 * Writes a number as the commands do: to some significant digits, but never rounded within its whole part.
 * @param {number} value
 * @param {number} [precision]
 */
export function rounded(value, precision = digits) {
  const size = Math.abs(value);
  if (size >= 10 ** precision && size < largestWhole) return value.toFixed(0);
  const [mantissa, exponent = 0] = value
    .toExponential(precision - 1)
    .split("e")
    .map(Number);
  if (exponent >= -4 && exponent < precision) return String(Number(value.toPrecision(precision)));
  return `${mantissa}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

/** @param {Estimate} estimate */
export function interval({ value, low, high }) {
  return `${rounded(value)} (95% interval ${rounded(low)} to ${rounded(high)})`;
}

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(0)}%`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * The date and time in the reader's zone.
 * @param {number} time in milliseconds since 1970
 */
export function moment(time) {
  return new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "long" });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
