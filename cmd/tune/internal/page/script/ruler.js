// What an axis of the parallel coordinates measures. A "place" goes from 0 at its top to 1 at its bottom.

/** @import { Column, Study } from "#data" */
/** @import { Axis } from "#scale" */
/** @import { Criterion } from "#store" */
import { rounded } from "#format";
import { axisOf, scaleOf, ticksOf } from "#scale";
import { columnOf, numbersOf } from "#study";

/** @typedef {[top: number, bottom: number]} Stretch of places */

/**
 * The values that a brush holds. They stay the same when new trials change the axis.
 * @typedef {object} Held
 * @property {{low: number, high: number} | null} range
 * @property {string[]} labels
 * @property {boolean} none it holds the trials that have no value
 * @property {string} text
 */

/**
 * @typedef {object} Ruler
 * @property {Column} column
 * @property {boolean} log
 * @property {(row: number) => number} placeOf
 * @property {{place: number, label: string}[]} ticks
 * @property {number[]} limits the places of its constraints
 * @property {Stretch[]} bands what a key or a click selects, from the top down
 * @property {(stretch: Stretch) => Held} heldBy
 * @property {(held: Held) => number[]} placesOf
 */

/** The values lie between these places. Below them is the place of trials that have none. */
const top = 0.03;
const bottom = 0.88;
const nowhere = 0.97;
/** Half the height of a brush around a single place. */
const halo = 0.012;

/**
 * @param {Study} study
 * @param {Column} column
 * @returns {Ruler}
 */
export function rulerOf(study, column) {
  const hasLabels = column.kind === "label" || (column.parameter?.levels.length ?? 0) > 0;
  const ruler = hasLabels ? labelRuler(column) : numberRuler(study, column);
  if (!column.texts.includes(null)) return ruler;
  const label = column.role === "parameter" ? "inactive" : "no value";
  return {
    ...ruler,
    placeOf: (row) => (column.texts[row] === null ? nowhere : ruler.placeOf(row)),
    ticks: [...ruler.ticks, { place: nowhere, label }],
    bands: [...ruler.bands, around(nowhere)],
    heldBy(stretch) {
      const held = ruler.heldBy(stretch);
      if (!covers(stretch, nowhere)) return held;
      return { ...held, none: true, text: held.text === "" ? label : `${held.text}, or ${label}` };
    },
    placesOf: (held) => [...ruler.placesOf(held), ...(held.none ? around(nowhere) : [])],
  };
}

/**
 * @param {number} place
 * @returns {Stretch}
 */
function around(place) {
  return [place - halo, place + halo];
}

/**
 * @param {Stretch} stretch
 * @param {number} place
 */
function covers([from, to], place) {
  return from <= place && place <= to;
}

/**
 * @param {Column} column
 * @returns {Ruler}
 */
function labelRuler(column) {
  const labels = [...new Set([...(column.parameter?.levels ?? []), ...column.texts])].filter((text) => text !== null);
  if (column.kind === "number") labels.sort((a, b) => Number(b) - Number(a));
  const scale = scaleOf({ title: column.name, low: 0, high: labels.length - 1 }, top, bottom);
  const ticks = labels.map((label, i) => ({ place: scale.at(i), label }));
  const places = new Map(ticks.map(({ label, place }) => [label, place]));
  const half = Math.min(halo, (bottom - top) / labels.length / 2);
  /** @type {(place: number) => Stretch} */
  const bandAt = (place) => [place - half, place + half];
  return {
    column,
    log: false,
    placeOf: (row) => places.get(column.texts[row] ?? "") ?? nowhere,
    ticks,
    limits: [],
    bands: ticks.map(({ place }) => bandAt(place)),
    heldBy(stretch) {
      const held = ticks.filter(({ place }) => covers(stretch, place)).map(({ label }) => label);
      return { range: null, labels: held, none: false, text: held.join(" or ") };
    },
    placesOf: (held) => ticks.filter(({ label }) => held.labels.includes(label)).flatMap(({ place }) => bandAt(place)),
  };
}

const wantedTicks = 6;
/** A key moves a brush by one of so many bands. */
const bandCount = 10;

/**
 * @param {Study} study
 * @param {Column} column
 * @returns {Ruler}
 */
function numberRuler(study, column) {
  const numbers = numbersOf(column);
  const limits = study.constraints.filter(({ metric }) => metric === column.name).map(({ bound }) => bound);
  const axis = numberAxis(column, limits);
  const scale = scaleOf(axis, bottom, top);
  const [first, last] = [scale.at(axis.high), scale.at(axis.low)];
  const bands = first === last ? 1 : bandCount;
  const edge = (/** @type {number} */ i) => first - halo + ((last - first + 2 * halo) * i) / bands;
  return {
    column,
    log: axis.log ?? false,
    placeOf: (row) => scale.at(numbers[row] ?? NaN),
    ticks:
      numbers.some(Number.isFinite) || column.parameter
        ? ticksOf(axis, wantedTicks).map(({ value, label }) => ({ place: scale.at(value), label }))
        : [],
    limits: limits.map((limit) => scale.at(limit)),
    bands: Array.from({ length: bands }, (_, i) => [edge(i), edge(i + 1)]),
    heldBy([from, to]) {
      if (to < first || from > last) return { range: null, labels: [], none: false, text: "" };
      // A brush that passes an end is open there, so it also holds later trials that go further.
      const high = from <= first ? null : roundValueAt(axis, from);
      const low = to >= last ? null : roundValueAt(axis, to);
      const range = { low: low?.value ?? -Infinity, high: high?.value ?? Infinity };
      return { range, labels: [], none: false, text: rangeText(low?.text, high?.text) };
    },
    placesOf({ range }) {
      if (!range) return [];
      return [
        range.high > axis.high ? edge(0) : scale.at(range.high),
        range.low < axis.low ? edge(bands) : scale.at(range.low),
      ];
    },
  };
}

/**
 * It holds a parameter's whole range, and any value outside that.
 * @param {Column} column
 * @param {number[]} limits
 */
function numberAxis(column, limits) {
  const { name, parameter, units } = column;
  const numbers = numbersOf(column);
  const { low, high } = axisOf(name, numbers);
  const ends = [...(numbers.some(Number.isFinite) ? [low, high] : []), parameter?.low ?? NaN, parameter?.high ?? NaN];
  const size = units?.[parameter?.unit ?? ""];
  return axisOf(name, [...ends, ...limits], {
    log: parameter?.log,
    whole: !units && numbers.every((value) => Number.isNaN(value) || Number.isInteger(value)),
    unit: size && parameter ? { size, name: parameter.unit } : undefined,
  });
}

/** In places: under two pixels. */
const precision = 0.005;
/** So many digits survive a product of floats. */
const safeDigits = 15;
/** A number of up to so many digits is written without an exponent, as on the ticks. */
const shownDigits = 6;

/**
 * The shortest number at a place. A brush ends just there, so its text says exactly what it holds.
 * @param {Axis} axis
 * @param {number} place
 */
function roundValueAt(axis, place) {
  const scale = scaleOf(axis, bottom, top);
  const { size, name } = axis.unit ?? { size: 1, name: "" };
  for (let digits = 1; ; digits++) {
    const inUnits = Number((scale.valueAt(place) / size).toPrecision(digits));
    const value = Number((inUnits * size).toPrecision(safeDigits));
    const isNear = Math.abs(scale.at(value) - place) < precision;
    if (isNear || digits === safeDigits) return { value, text: rounded(inUnits, Math.max(digits, shownDigits)) + name };
  }
}

/**
 * @param {string} [low]
 * @param {string} [high]
 */
function rangeText(low, high) {
  if (low && high) return `${low} to ${high}`;
  if (low) return `at least ${low}`;
  return high ? `at most ${high}` : "any value";
}

/**
 * @param {string} name of a column
 * @param {Held} held
 * @returns {Criterion}
 */
export function criterionOf(name, { range, labels, none, text }) {
  /** @type {Set<string | null | undefined>} */
  const texts = new Set(none ? [...labels, null] : labels);
  return {
    label: text,
    test(study) {
      const column = columnOf(study, name);
      if (!column) return () => none;
      const numbers = numbersOf(column);
      return (row) => {
        const value = numbers[row] ?? NaN;
        return (range !== null && range.low <= value && value <= range.high) || texts.has(column.texts[row]);
      };
    },
  };
}
