// The learning curves of one metric. Each ends in its trial's dot.

/** @import { Curves, Study } from "#data" */
/** @import { Frame } from "#frame" */
/** @import { Line } from "#lines" */
/** @import { Store } from "#store" */
import { element, fill, note, Picker, section } from "#dom";
import { noDots } from "#dots";
import { count } from "#format";
import { chooseLines, lineAt, paintHighlight, paintLines } from "#lines";
import { Plot } from "#plot";
import { axisOf } from "#scale";
import { recommendedRows } from "#study";

/** More curves than this only hide each other. */
const mostCurves = 400;
/** Of long curves, fewer are drawn, so that painting stays within a few frames. */
const mostPoints = 40_000;

/** @param {Store} store */
export function curvesView(store) {
  const metric = new Picker("Metric", update);
  const showAll = element("input", { type: "checkbox" });
  const showAllLabel = element("label", {}, showAll, " Show all values");
  const plot = new Plot(store, "Learning curves");
  const notes = element("div");
  const sampleNote = element("div");
  const controls = element("div", { class: "controls" }, metric.element, showAllLabel);
  const view = section("curves", "Learning curves", controls, plot.element, notes, sampleNote);
  /** As they were last painted. */
  let lines = /** @type {Line[]} */ ([]);

  function update() {
    const offered = store.study.curves.filter(({ curves }) => curves.length > 0);
    metric.offer(offered.map((one) => one.metric));
    const shown = offered.find((one) => one.metric === metric.value);
    view.hidden = !shown;
    if (!shown) return;

    const values = shown.curves.flatMap((curve) => curve.values);
    const whole = axisOf(shown.metric, values);
    const usual = withoutOutliers(store.study, shown, values);
    const beyond = showAll.checked ? 0 : values.length - usual.length;
    const steps = shown.curves.flatMap((curve) => curve.steps);
    showAllLabel.hidden = usual.length === values.length;
    plot.show({
      x: axisOf(shown.axis, steps, { log: false, whole: steps.every(Number.isInteger) }),
      y: beyond > 0 ? axisOf(shown.metric, usual, whole.low > 0 ? {} : { log: false }) : whole,
      dots: (study) => endsOf(study, shown.metric),
      paint: (frame) => paint(frame, shown, values.length),
      pick: (_, x, y) => lineAt(store, lines, { x, y }),
    });
    fill(notes, [
      beyond > 0 && note(`The axis leaves out ${count(beyond, "value")} far from the rest.`),
      shown.note !== "" && note(shown.note),
    ]);
  }

  /**
   * @param {Frame} frame
   * @param {Curves} shown
   * @param {number} points how many its curves have
   */
  function paint(frame, { curves }, points) {
    const byRow = new Map(curves.map((curve) => [curve.row, curve]));
    const chosen = chooseLines(store, [...byRow.keys()], Math.min(mostCurves, (mostPoints * curves.length) / points));
    lines = chosen.rows.map((row) => lineOf(frame, row, byRow.get(row)));
    paintLines(frame, store, lines);
    if (store.opened !== null) paintHighlight(frame, store, lineOf(frame, store.opened, byRow.get(store.opened)));
    fill(sampleNote, [chosen.note !== "" && note(chosen.note)]);
  }

  showAll.addEventListener("change", update);
  store.follow(["study"], update);
  return view;
}

/** In pixels. A line to so far a point is upright to the eye, and the arithmetic on it stays finite. */
const farthest = 1e9;

/**
 * @param {Frame} frame
 * @param {number} row
 * @param {{steps: number[], values: number[]}} [curve]
 * @returns {Line}
 */
function lineOf({ x, y }, row, { steps, values } = { steps: [], values: [] }) {
  const height = (/** @type {number} */ value) => Math.min(Math.max(y.at(value), -farthest), farthest);
  return { row, points: steps.map((step, i) => ({ x: x.at(step), y: height(values[i] ?? NaN) })) };
}

/**
 * @param {Study} study
 * @param {string} metric
 */
function endsOf(study, metric) {
  const { x, y } = noDots(study);
  for (const { row, steps, values } of study.curves.find((one) => one.metric === metric)?.curves ?? []) {
    x[row] = steps.at(-1) ?? NaN;
    y[row] = values.at(-1) ?? NaN;
  }
  return { x, y };
}

/** The usual range leaves out this share of the late values at each end. */
const tail = 0.1;
/** As with Tukey's fences, a value is an outlier if it lies so many usual ranges outside that range. */
const fence = 5;
/** Leaving values out must magnify the rest so many times to be worth it. */
const leastGain = 3;

/**
 * The values without those that would flatten the rest. What is usual is learned from each curve's second half.
 * @param {Study} study
 * @param {Curves} shown
 * @param {number[]} values all of them
 */
function withoutOutliers(study, { metric, curves }, values) {
  const late = Float64Array.from(curves.flatMap((curve) => curve.values.slice(curve.values.length / 2))).sort();
  const skipped = Math.floor(tail * late.length);
  const [usualLow = 0, usualHigh = 0] = [late[skipped], late.at(-1 - skipped)];
  const room = fence * (usualHigh - usualLow);
  const ends = endsOf(study, metric).y;
  const { low, high } = axisOf(metric, [
    usualLow - room,
    usualHigh + room,
    ...recommendedRows(study).map((row) => ends[row] ?? NaN),
  ]);
  const usual = values.filter((value) => low <= value && value <= high);
  const isWorthIt = room > 0 && Number.isFinite(room) && halfSpan(values) > leastGain * halfSpan(usual);
  return isWorthIt ? usual : values;
}

/**
 * Halves keep the difference of the largest numbers finite.
 * @param {number[]} values
 */
function halfSpan(values) {
  const { low, high } = axisOf("", values);
  return high / 2 - low / 2;
}
