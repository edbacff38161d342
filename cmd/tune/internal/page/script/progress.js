// How each objective went in the course of the campaign, by trials or by cost.

/** @import { Objective, Study } from "#data" */
/** @import { Guide } from "#frame" */
/** @import { Store } from "#store" */
import { element, fill, note, Picker, section } from "#dom";
import { count, rounded } from "#format";
import { paintLine } from "#frame";
import { Plot } from "#plot";
import { axisOf } from "#scale";
import { lossOf, metricOf, rowsOf, staircase } from "#study";

const [byTrials, byCost] = ["trials", "cost"];
const [allValues, betterValues] = ["all results", "the better half"];

/** @param {Store} store */
export function progressView(store) {
  const along = new Picker("Along", update);
  const zoom = new Picker("Show", update);
  const tiles = element("div", { class: "tiles" });
  const remarks = element("div");
  const controls = element("div", { class: "controls" }, along.element, zoom.element);
  const view = section("progress", "Progress", controls, tiles, remarks);
  /** @type {Map<string, Plot>} */
  const plots = new Map();

  /** @param {string} metric */
  function plotOf(metric) {
    const plot = plots.get(metric) ?? new Plot(store, `Progress of ${metric}`);
    plots.set(metric, plot);
    return plot;
  }

  function update() {
    const study = store.study;
    view.hidden = study.standings.length === 0;
    along.offer(study.cost ? [byTrials, byCost] : [byTrials]);
    zoom.offer([allValues, betterValues]);
    const figures = study.objectives.map((objective) => {
      const plot = plotOf(objective.metric);
      plot.show(sceneOf(study, objective, { isByCost: along.value === byCost, isZoomed: zoom.value === betterValues }));
      return plot.element;
    });
    if (figures.length !== tiles.children.length || figures.some((figure, i) => figure !== tiles.children[i])) {
      tiles.replaceChildren(...figures);
    }
    fill(remarks, remarksOn(study).map(note));
  }

  store.follow(["study"], update);
  return view;
}

/**
 * @param {Study} study
 * @param {Objective} objective
 * @param {{isByCost: boolean, isZoomed: boolean}} choices
 * @returns {import("#plot").Scene}
 */
function sceneOf(study, objective, { isByCost, isZoomed }) {
  const placesOf = isByCost ? spentUntil : trialNumbers;
  const places = placesOf(study);
  const values = metricOf(study, objective.metric);
  const guides = guidesOf(study, objective, places);
  const levels = guides.filter(({ axis }) => axis === "y").map(({ value }) => value);
  const inView = isZoomed ? betterHalf(objective, values) : [...values, ...levels];
  const x = axisOf(isByCost ? `${study.cost?.metric} spent` : "trial", places, { log: false, whole: !isByCost });
  return {
    x,
    y: axisOf(objective.metric, inView, { withNone: values.includes(NaN) }),
    guides,
    dots: (latest) => ({ x: placesOf(latest), y: metricOf(latest, objective.metric) }),
    paint: (frame) => paintLine(frame, staircase(objective.records, places, values, x.high), { colour: "gold" }),
  };
}

/** @param {Study} study */
function trialNumbers(study) {
  return rowsOf(study).map((row) => row + 1);
}

/**
 * What the trials up to each have cost together.
 * @param {Study} study
 */
function spentUntil(study) {
  let spent = 0;
  return rowsOf(study).map((row) => (spent += study.cost?.each[row] ?? 0));
}

/**
 * @param {Objective} objective
 * @param {Float64Array} values
 */
function betterHalf(objective, values) {
  const measured = values.filter((value) => !Number.isNaN(value));
  measured.sort((a, b) => lossOf(objective, a) - lossOf(objective, b));
  return measured.subarray(0, Math.ceil(measured.length / 2));
}

/**
 * @param {Study} study
 * @param {Objective} objective
 * @param {number[]} places
 */
function guidesOf(study, { metric, match, target }, places) {
  const atDefaults = metricOf(study, metric)[study.baseline ?? -1];
  const driftsAt = places[(study.drift?.trial ?? 0) - 1];
  /** @type {[Guide["axis"], number | null | undefined, string][]} */
  const possible = [
    ["y", atDefaults, "defaults"],
    ["y", match, "to match"],
    ["y", target, "target"],
    ["x", driftsAt, "the level shifts"],
  ];
  return possible.flatMap(([axis, value, label]) =>
    Number.isFinite(value) ? [{ axis, value: Number(value), label }] : [],
  );
}

/** @param {Study} study */
function remarksOn({ objectives, cost, drift }) {
  const remarks = [];
  if (objectives.some(({ records }) => records.length > 0)) {
    remarks.push("The line is the best measured so far, among the trials that may be recommended.");
  }
  if (drift) remarks.push("The results drift with time, so early and late values do not compare.");
  if (cost) remarks.push(`Spent: ${cost.metric}=${rounded(cost.spent)}.`);
  if (cost && cost.cutOff.length > 0) {
    remarks.push(
      `Cut off, as they could no longer win: ${count(cost.cutOff.length, "trial")}. Their true values are worse.`,
    );
  }
  return [[...remarks, "Click a mark to open its trial, and drag to select."].join(" ")];
}
