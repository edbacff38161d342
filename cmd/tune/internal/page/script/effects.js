// Each parameter's effect: the model's estimate as it moves, with the others as in one trial.

/** @import { Analysis, Effect, Estimate } from "#data" */
/** @import { Frame, Guide } from "#frame" */
/** @import { Axis } from "#scale" */
/** @import { Store } from "#store" */
/** @import { Level } from "#sweep" */
import { element, fill, note } from "#dom";
import { interval, rounded } from "#format";
import { paintLine } from "#frame";
import { Plot } from "#plot";
import { axisRows, labelledRow, Shortlist, trackMark, wholeTrack } from "#rows";
import { scaleOf } from "#scale";
import { columnOf, metricOf } from "#study";
import { axisOfEstimates, axisOfSweep, choicesLeftOut, estimateDigits, levelsOf, valueOn } from "#sweep";

/** They fill two rows of a wide page. */
const firstEffects = 6;

export class Effects {
  #store;
  #analysis = /** @type {Analysis | null} */ (null);
  #tiles = /** @type {Tile[]} */ ([]);
  #grid = element("div", { class: "grid" });
  #oneScale = element("input", { type: "checkbox", checked: "" });
  #shortlist = new Shortlist(firstEffects, () => this.#update());
  element = element(
    "div",
    { class: "effects" },
    element("h3", {}, "Each parameter's effect"),
    element(
      "div",
      { class: "controls" },
      element("span", { class: "note" }, "The estimate and its 95% interval, as one parameter moves."),
      element("label", {}, this.#oneScale, " One scale for all"),
    ),
    this.#grid,
    this.#shortlist.element,
  );

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#oneScale.addEventListener("change", () => this.#update());
  }

  /** @param {Analysis} analysis */
  show(analysis) {
    this.#analysis = analysis;
    this.element.hidden = analysis.effects.length === 0;
    this.#update();
  }

  #update() {
    const analysis = this.#analysis;
    if (!analysis) return;
    const { metric, effects, anchor } = analysis;
    const levels = levelsOf(this.#store.study, metric);
    const shown = this.#shortlist.of(effects);
    const common = this.#oneScale.checked ? metricAxis(analysis, effects, levels) : null;
    while (this.#tiles.length < shown.length) {
      const tile = new Tile(this.#store);
      this.#tiles.push(tile);
      this.#grid.append(tile.element);
    }
    this.#tiles.forEach((tile, i) => {
      const effect = shown[i];
      tile.element.hidden = !effect;
      if (effect) tile.show(effect, common ?? metricAxis(analysis, [effect], levels), levels, anchor);
    });
  }
}

/**
 * It holds the intervals, and the levels that are near enough not to flatten them: within their own span.
 * @param {Analysis} analysis
 * @param {Effect[]} effects
 * @param {Level[]} levels
 */
function metricAxis(analysis, effects, levels) {
  const ends = effects.flatMap(({ estimates }) => estimates.flatMap((at) => (at ? [at.low, at.high] : [])));
  const { low, high } = axisOfEstimates(analysis, ends);
  const near = levels.filter(({ value }) => low - (high - low) <= value && value <= high + (high - low));
  return axisOfEstimates(analysis, [...ends, ...near.map(({ value }) => value)]);
}

/** One effect: a curve for numbers, and rows for labels. */
class Tile {
  #store;
  #plot;
  #title = element("h4");
  #rows = element("div", { class: "rows" });
  #caption = element("div");

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#plot = new Plot(store, "Effect");
    this.element = element("div", { class: "effect" }, this.#title, this.#plot.element, this.#rows, this.#caption);
  }

  /**
   * @param {Effect} effect
   * @param {Axis} axis of the metric
   * @param {Level[]} levels
   * @param {number | null} anchor of the other effects
   */
  show(effect, axis, levels, anchor) {
    const inView = levels.filter(({ value }) => axis.low <= value && value <= axis.high);
    const beyond = levels.filter((level) => !inView.includes(level));
    this.#plot.element.hidden = !effect.numbers;
    this.#rows.hidden = Boolean(effect.numbers);
    fill(this.#title, [effect.param]);
    const sentences = [
      effect.numbers ? this.#showCurve(effect, axis, inView) : this.#showRows(effect, axis, inView),
      effect.anchor !== anchor &&
        `It is inactive in trial ${(anchor ?? 0) + 1}, so this varies trial ${effect.anchor + 1}.`,
      beyond.length > 0 && `Off the scale: ${beyond.map(({ label }) => label).join(", ")}.`,
      choicesLeftOut(this.#store.study, effect),
    ];
    fill(this.#caption, [note(sentences.filter(Boolean).join(" "))]);
  }

  /**
   * @param {Effect} effect
   * @param {Axis} y
   * @param {Level[]} levels
   * @returns {string} what it shows
   */
  #showCurve(effect, y, levels) {
    const own = metricOf(this.#store.study, effect.param)[effect.anchor] ?? NaN;
    const x = axisOfSweep(this.#store.study, effect, own);
    const stretches = stretchesOf(effect);
    /** @type {Guide[]} */
    const guides = levels.map((level) => ({ axis: "y", ...level }));
    guides.push({ axis: "x", value: own, label: `trial ${effect.anchor + 1}` });
    this.#plot.show({ x, y, guides, paint: (frame) => stretches.forEach((stretch) => paintStretch(frame, stretch)) });

    const byValue = stretches.flat().sort((a, b) => a.value - b.value);
    const [lowest, highest] = [byValue[0], byValue.at(-1)].map(
      (point) => point && `${rounded(point.value, estimateDigits)}, at ${valueOn(x, point.at)}`,
    );
    const gaps = effect.estimates.includes(null) ? "The rules allow no setting where it is blank." : "";
    return lowest && highest ? `The lowest is ${lowest}. The highest is ${highest}. ${gaps}` : gaps;
  }

  /**
   * @param {Effect} effect
   * @param {Axis} axis
   * @param {Level[]} levels
   * @returns {string} what it shows
   */
  #showRows({ param, texts, estimates, anchor }, axis, levels) {
    const own = columnOf(this.#store.study, param)?.texts[anchor];
    const scale = scaleOf(axis, 0, wholeTrack);
    const rows = texts.map((text, i) => {
      const estimate = estimates[i];
      const label = text === own ? element("b", {}, text) : text;
      if (!estimate) return labelledRow(label, [], "not allowed");
      const marks = [
        trackMark("interval", scale.at(estimate.low), scale.at(estimate.high)),
        ...levels.map(({ value }) => trackMark("level", scale.at(value))),
        trackMark("dot", scale.at(estimate.value)),
      ];
      const row = labelledRow(label, marks, rounded(estimate.value, estimateDigits));
      row.title = interval(estimate);
      return row;
    });
    fill(this.#rows, [...rows, ...axisRows(axis)]);
    const dashed = levels.length > 0 ? ` Dashed: ${levels.map(({ label }) => label).join(", ")}.` : "";
    return `Trial ${anchor + 1} has the one in bold.${dashed}`;
  }
}

/** @typedef {(Estimate & {at: number})[]} Stretch of values that the rules allow, with none between that they forbid */

/** @param {Effect} effect */
function stretchesOf({ numbers, estimates }) {
  const stretches = /** @type {Stretch[]} */ ([]);
  estimates.forEach((estimate, i) => {
    if (!estimate) return;
    if (!estimates[i - 1]) stretches.push([]);
    stretches.at(-1)?.push({ ...estimate, at: numbers?.[i] ?? NaN });
  });
  return stretches;
}

const bandAlpha = 0.2;
/** So few values are marked one by one, as there may be none between them. */
const fewValues = 16;
/** In pixels. */
const markSize = 5;

/**
 * @param {Frame} frame
 * @param {Stretch} stretch
 */
function paintStretch(frame, stretch) {
  const { context, x, y } = frame;
  context.fillStyle = frame.colour("accent");
  context.globalAlpha = bandAlpha;
  context.beginPath();
  for (const { at, high } of stretch) context.lineTo(x.at(at), y.at(high));
  for (const { at, low } of [...stretch].reverse()) context.lineTo(x.at(at), y.at(low));
  context.fill();
  context.globalAlpha = 1;
  paintLine(
    frame,
    stretch.map(({ at, value }) => [at, value]),
    { colour: "accent", width: 2 },
  );
  if (stretch.length > fewValues) return;
  for (const { at, value, low, high } of stretch) {
    context.fillRect(x.at(at), y.at(high), 1, y.at(low) - y.at(high));
    context.fillRect(x.at(at) - markSize / 2, y.at(value) - markSize / 2, markSize, markSize);
  }
}
