// Whether the model can be trusted: each result beside what the other trials predict of it.

/** @import { Analysis, Study } from "#data" */
/** @import { Frame } from "#frame" */
/** @import { Store } from "#store" */
import { element, fill, note } from "#dom";
import { noDots } from "#dots";
import { rounded } from "#format";
import { paintLine } from "#frame";
import { Plot } from "#plot";
import { axisOf } from "#scale";
import { analysisOf } from "#study";

/** A deviation is known to no more digits. */
const noiseDigits = 2;
const intervalAlpha = 0.35;

export class Trust {
  #store;
  #plot;
  #words = element("div");

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#plot = new Plot(store, "Measured against predicted");
    this.element = element(
      "div",
      { class: "trust" },
      element("h3", {}, "Can the model be trusted?"),
      note("Each trial is predicted from the others, with a 95% interval. On the diagonal, the model was right."),
      this.#plot.element,
      this.#words,
    );
  }

  /** @param {Analysis} analysis */
  show({ metric, checks, trust, noise }) {
    this.element.hidden = checks.length === 0;
    if (checks.length === 0) return;
    const scatter =
      noise > 0 && `One measurement scatters by about ${rounded(noise, noiseDigits)} (a standard deviation).`;
    fill(this.#words, [element("p", {}, trust), scatter && element("p", {}, scatter)]);

    const values = checks.flatMap(({ measured, predicted }) => [measured, predicted.value]);
    const axis = axisOf(metric, values);
    const diagonal = [axis.low, axis.high].map((end) => /** @type {[number, number]} */ ([end, end]));
    this.#plot.show({
      x: { ...axis, title: `measured ${metric}` },
      y: { ...axis, title: `predicted ${metric}` },
      dots: (study) => dotsOf(study, metric),
      paint: (frame) => {
        paintLine(frame, diagonal, { colour: "muted", width: 1 });
        const selected = checks.filter(({ row }) => this.#store.isSelected(row));
        paintIntervals(frame, selected);
      },
    });
  }
}

/**
 * @param {Study} study
 * @param {string} metric
 */
function dotsOf(study, metric) {
  const { x, y } = noDots(study);
  for (const { row, measured, predicted } of analysisOf(study, metric)?.checks ?? []) {
    x[row] = measured;
    y[row] = predicted.value;
  }
  return { x, y };
}

/**
 * An interval that is longer than the axis runs out of the frame.
 * @param {Frame} frame
 * @param {Analysis["checks"]} checks
 */
function paintIntervals({ context, x, y, colour, top, bottom }, checks) {
  context.save();
  context.strokeStyle = colour("accent");
  context.globalAlpha = intervalAlpha;
  context.beginPath();
  for (const { measured, predicted } of checks) {
    const low = y.at(predicted.low); // NaN, if it is negative on a log scale
    context.moveTo(x.at(measured), low < bottom ? low : bottom);
    context.lineTo(x.at(measured), Math.max(y.at(predicted.high), top));
  }
  context.stroke();
  context.restore();
}
