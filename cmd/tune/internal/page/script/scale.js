// Axes: where a value lies between two ends, and which values get a label.

import { rounded } from "#format";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {number} low
 * @property {number} high
 * @property {boolean} [log]
 * @property {boolean} [withNone] for an upright axis: NaN has a place of its own, below the values
 * @property {boolean} [whole] only whole numbers get a label
 * @property {{size: number, name: string}} [unit] labels count in it
 */

/** Positive values that span this factor are easier to tell apart on a log scale. */
const logSpan = 30;

/**
 * An axis that holds all the finite values. Unless it is told, it chooses a log scale if that suits them.
 * @param {string} title
 * @param {Iterable<number>} values
 * @param {Partial<Axis>} [given]
 * @returns {Axis}
 */
export function axisOf(title, values, given = {}) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  if (low > high) [low, high] = [0, 1];
  const log = low > 0 && (given.log ?? high / low >= logSpan);
  return { title, low, high, ...given, log };
}

/**
 * Maps an axis to the pixels from start to end. A lone value lies in the middle.
 * @param {Axis} axis
 * @param {number} start
 * @param {number} end
 */
export function scaleOf(axis, start, end) {
  // Halves keep the difference of the largest numbers finite.
  const forward = axis.log ? Math.log : (/** @type {number} */ value) => value / 2;
  const back = axis.log ? Math.exp : (/** @type {number} */ half) => half * 2;
  const origin = forward(axis.low);
  const span = forward(axis.high) - origin;
  return {
    /** @param {number} value */
    at(value) {
      const offset = forward(value) - origin;
      return start + (end - start) * (span === 0 && offset === 0 ? 0.5 : offset / span);
    },
    /** @param {number} pixel */
    valueAt: (pixel) => back(origin + (span * (pixel - start)) / (end - start)),
  };
}

/** @typedef {ReturnType<typeof scaleOf>} Scale */

/**
 * About so many round values of an axis, with labels that tell them apart.
 * @param {Axis} axis
 * @param {number} wanted
 */
export function ticksOf(axis, wanted) {
  const { size, name } = axis.unit ?? { size: 1, name: "" };
  const [low, high] = [axis.low / size, axis.high / size];
  const spansDecade = axis.log && high / low >= 10;
  const counts = spansDecade ? logTicks(low, high, wanted) : evenTicks(low, high, wanted, axis.whole ?? false);
  const labels = distinctLabels(counts);
  return counts.map((count, i) => ({ value: count * size, label: labels[i] + name }));
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 * @param {boolean} whole
 */
function evenTicks(low, high, wanted, whole) {
  const rough = Math.max(high / wanted - low / wanted, whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: wanted + 1 }, (_, i) => (first + i) * step);
  const inside = new Set(
    ticks.map((tick) => Number(tick.toPrecision(15))).filter((tick) => low <= tick && tick <= high),
  );
  return [...(inside.size > 1 ? inside : new Set([low, high]))];
}

/**
 * Powers of ten, with 2 and 5 times each if there is room.
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 */
function logTicks(low, high, wanted) {
  const decades = Math.log10(high) - Math.log10(low);
  const factors = 2 * decades <= wanted ? [1, 2, 5] : [1];
  const stride = Math.ceil(decades / wanted);
  const ticks = [];
  for (let exponent = Math.floor(Math.log10(low)); exponent <= Math.log10(high); exponent += stride) {
    ticks.push(...factors.map((factor) => Number(`${factor}e${exponent}`)));
  }
  return ticks.filter((tick) => low <= tick && tick <= high);
}

/** A float64 has no more. */
const mostDigits = 17;

/** @param {number[]} values */
function distinctLabels(values) {
  for (let digits = 6; ; digits++) {
    const labels = values.map((value) => rounded(value, digits));
    if (new Set(labels).size === labels.length || digits === mostDigits) return labels;
  }
}
