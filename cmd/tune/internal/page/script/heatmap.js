// The two most important parameters together: a map for numbers, strips if one has labels, and a table if both do.

/** @import { Analysis, Contour, Study, Sweep } from "#data" */
/** @import { Frame } from "#frame" */
/** @import { Scale } from "#scale" */
/** @import { Store } from "#store" */
/** @import { Level } from "#sweep" */
import { element, fill, note, scrolling } from "#dom";
import { rounded } from "#format";
import { Plot } from "#plot";
import { axisRows, labelledRow, trackMark, wholeTrack } from "#rows";
import { scaleOf, ticksOf } from "#scale";
import { metricOf } from "#study";
import { axisOfEstimates, axisOfSweep, choicesLeftOut, estimateDigits, levelsOf } from "#sweep";

export class HeatMap {
  #store;
  #plot;
  #rows = element("div", { class: "rows" });
  #table = scrolling("The top two together");
  #caption = element("div");
  #legend = element("div");

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#plot = new Plot(store, "The top two together");
    const title = element("h3", {}, "The top two together");
    const charts = [this.#plot.element, this.#rows, this.#table];
    this.element = element("div", { class: "heat-map" }, title, this.#caption, ...charts, this.#legend);
  }

  /** @param {Analysis} analysis */
  show(analysis) {
    const { metric, contour, anchor } = analysis;
    this.element.hidden = !contour;
    if (!contour) return;
    const study = this.#store.study;
    const [first, second] = contour.sweeps;
    const labelled = contour.sweeps.filter(({ numbers }) => !numbers).length;
    const shades = new Shades(analysis, contour);
    const levels = labelled === 0 ? levelsOf(study, metric).filter(({ value }) => shades.holds(value)) : [];

    this.#plot.element.hidden = labelled !== 0;
    this.#rows.hidden = labelled !== 1;
    this.#table.hidden = labelled !== 2;
    if (labelled === 0) this.#showMap(contour, shades, levels);
    else if (labelled === 1) fill(this.#rows, strips(study, first.numbers ? transposed(contour) : contour, shades));
    else fill(this.#table, [grid(first.texts.length < second.texts.length ? transposed(contour) : contour, shades)]);

    const sentences = [
      `The estimate of ${metric} by ${first.param} and ${second.param}, about trial ${(anchor ?? 0) + 1}.`,
      labelled === 0 && "The trials differ in their other parameters too.",
      levels.length > 0 && `The line marks: ${levels.map(({ label }) => label).join(", ")}.`,
      contour.values.flat().includes(null) && "The rules allow no setting where it is blank.",
      ...contour.sweeps.map((sweep) => choicesLeftOut(study, sweep)),
    ];
    fill(this.#caption, [note(sentences.filter(Boolean).join(" "))]);
    fill(this.#legend, [shades.legend()]);
  }

  /**
   * @param {Contour} contour
   * @param {Shades} shades
   * @param {Level[]} levels
   */
  #showMap(contour, shades, levels) {
    const [across, up] = contour.sweeps;
    this.#plot.show({
      x: axisOfSweep(this.#store.study, across),
      y: axisOfSweep(this.#store.study, up),
      dots: (study) => ({ x: metricOf(study, across.param), y: metricOf(study, up.param) }),
      paint(frame) {
        const cells = cellsOf(frame, contour);
        paintCells(frame, cells, shades);
        for (const { value } of levels) paintLevel(frame, cells, value);
      },
    });
  }
}

/** The eye tells about so many shades apart. */
const wantedShades = 8;
/** The lightest shade differs from a blank, and marks can be seen on the strongest. */
const strength = { least: 0.1, most: 0.7 };

/** Bands of a metric's values between round numbers, each stronger than the one below. */
class Shades {
  #axis;
  #steps;

  /**
   * @param {Analysis} analysis
   * @param {Contour} contour
   */
  constructor(analysis, contour) {
    const values = contour.values.flat().filter((value) => value !== null);
    this.#axis = axisOfEstimates(analysis, values);
    this.#steps = ticksOf(this.#axis, wantedShades).filter(({ value }) => this.holds(value));
  }

  /** @param {number} value */
  holds(value) {
    return this.#axis.low < value && value < this.#axis.high;
  }

  /**
   * The opacity of the colour.
   * @param {number} value
   */
  strengthOf(value) {
    const band = this.#steps.filter((step) => step.value <= value).length;
    return strength.least + ((strength.most - strength.least) * band) / Math.max(this.#steps.length, 1);
  }

  /**
   * @template {HTMLElement} Shaded
   * @param {Shaded} shaded
   * @param {number} value
   */
  shade(shaded, value) {
    shaded.classList.add("shade");
    shaded.style.setProperty("--strength", `${100 * this.strengthOf(value)}%`);
    return shaded;
  }

  legend() {
    const { title, low, high } = this.#axis;
    const starts = [{ value: low, label: rounded(low, estimateDigits) }, ...this.#steps];
    const bands = starts.map(({ value, label }, i) => {
      const swatch = this.shade(element("span", { class: "swatch" }), value);
      return element("span", {}, swatch, `${label} to ${starts[i + 1]?.label ?? rounded(high, estimateDigits)}`);
    });
    return element("p", { class: "legend" }, element("b", {}, title), ...bands);
  }
}

/**
 * @param {Contour} contour
 * @returns {Contour}
 */
function transposed({ sweeps: [first, second], values }) {
  return { sweeps: [second, first], values: second.texts.map((_, j) => values.map((line) => line[j] ?? null)) };
}

/**
 * Gives each of a sweep's values the stretch that is nearer to it than to the others.
 * @param {Sweep} sweep
 * @param {Scale} scale
 */
function extentsOf({ numbers }, scale) {
  const places = (numbers ?? []).map((value) => scale.at(value));
  return places.map((place, i) => {
    const [before, after] = [places[i - 1], places[i + 1]];
    return {
      from: (place + (before ?? 2 * place - (after ?? place))) / 2,
      to: (place + (after ?? 2 * place - (before ?? place))) / 2,
    };
  });
}

/** @typedef {{value: number | null, left: number, right: number, top: number, bottom: number}} Cell in pixels */

/**
 * Their edges lie on whole pixels, so that no seams show.
 * @param {Frame} frame
 * @param {Contour} contour
 * @returns {Cell[][]}
 */
function cellsOf(frame, { sweeps, values }) {
  const ups = extentsOf(sweeps[1], frame.y);
  return extentsOf(sweeps[0], frame.x).map((across, i) =>
    ups.map((up, j) => ({
      value: values[i]?.[j] ?? null,
      left: Math.round(across.from),
      right: Math.round(across.to),
      top: Math.round(up.to),
      bottom: Math.round(up.from),
    })),
  );
}

/**
 * @param {Frame} frame
 * @param {Cell[][]} cells
 * @param {Shades} shades
 */
function paintCells({ context, colour }, cells, shades) {
  context.fillStyle = colour("green");
  for (const { value, left, right, top, bottom } of cells.flat()) {
    if (value === null) continue;
    context.clearRect(left, top, right - left, bottom - top);
    context.globalAlpha = shades.strengthOf(value);
    context.fillRect(left, top, right - left, bottom - top);
  }
  context.globalAlpha = 1;
}

/**
 * Paints the edges between cells that lie on either side of a level.
 * @param {Frame} frame
 * @param {Cell[][]} cells
 * @param {number} level
 */
function paintLevel({ context, colour }, cells, level) {
  const sideOf = (/** @type {Cell | undefined} */ cell) => Math.sign((cell?.value ?? NaN) - level || NaN);
  context.fillStyle = colour("text");
  for (const [i, line] of cells.entries()) {
    for (const [j, cell] of line.entries()) {
      const { left, right, top, bottom } = cell;
      if (sideOf(cell) === -sideOf(cells[i + 1]?.[j])) context.fillRect(right, top, 1, bottom - top);
      if (sideOf(cell) === -sideOf(line[j + 1])) context.fillRect(left, top, right - left, 1);
    }
  }
}

/**
 * A row for each label of the first sweep, along the numbers of the second.
 * @param {Study} study
 * @param {Contour} contour
 * @param {Shades} shades
 */
function strips(study, { sweeps: [labels, numbers], values }, shades) {
  const axis = axisOfSweep(study, numbers);
  const halfCell = wholeTrack / numbers.texts.length / 2;
  const extents = extentsOf(numbers, scaleOf(axis, halfCell, wholeTrack - halfCell));
  const rows = labels.texts.map((label, i) => {
    const cells = extents.map(({ from, to }, j) => {
      const value = values[i]?.[j] ?? null;
      if (value === null) return null;
      const cell = trackMark("cell", Math.max(from, 0), Math.min(to, wholeTrack));
      cell.title = rounded(value, estimateDigits);
      return shades.shade(cell, value);
    });
    return labelledRow(label, cells);
  });
  return [labelledRow(element("b", {}, labels.param), []), ...rows, ...axisRows(axis, halfCell)];
}

/**
 * A row for each label of the first sweep, and a column for each of the second.
 * @param {Contour} contour
 * @param {Shades} shades
 */
function grid({ sweeps: [down, across], values }, shades) {
  const titles = across.texts.map((text) => element("th", { scope: "col" }, text));
  const head = element("tr", {}, element("th", {}, `${down.param} ↓ ${across.param} →`), ...titles);
  const rows = down.texts.map((text, i) => {
    const cells = (values[i] ?? []).map((value) =>
      value === null ? element("td") : shades.shade(element("td", {}, rounded(value, estimateDigits)), value),
    );
    return element("tr", {}, element("th", { scope: "row" }, text), ...cells);
  });
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
}
