// Choosing among objectives: two on the axes, bounds on any, and the trials of the front that are left.

/** @import { Study } from "#data" */
/** @import { Guide } from "#frame" */
/** @import { Store } from "#store" */
import { boundsOf } from "#bounds";
import { Choice } from "#choice";
import { element, Picker, section } from "#dom";
import { Plot } from "#plot";
import { axisOf } from "#scale";
import { goalsOf, metricOf, objectiveOf, recommendedRows } from "#study";

const [allTrials, frontOnly] = ["all trials", "near the front"];

/** @param {Store} store */
export function tradeoffView(store) {
  const across = new Picker("Across", update);
  const up = new Picker("Up", update);
  const zoom = new Picker("Show", update);
  const plot = new Plot(store, "Trade-off");
  const bounds = element("div", { class: "controls" });
  const choice = new Choice(store);
  const controls = element("div", { class: "controls" }, across.element, up.element, zoom.element);
  const chart = element("div", {}, controls, plot.element);
  const tiles = element("div", { class: "tiles" }, chart, element("div", {}, bounds, choice.summary));
  const view = section("tradeoff", "The trade-off", tiles, choice.list);
  let boundsFor = "";

  function update() {
    const study = store.study;
    const goals = goalsOf(study);
    view.hidden = goals.length < 2 || study.answer.rows.length === 0;
    if (view.hidden) return;
    across.offer(goals);
    up.offer(goals, goals[1]);
    const hasFront = recommendedRows(study).length > 1;
    zoom.offer(hasFront ? [allTrials, frontOnly] : [allTrials]);
    if (boundsFor !== JSON.stringify(goals)) bounds.replaceChildren(...goals.map((goal) => boundsOf(store, goal)));
    boundsFor = JSON.stringify(goals);
    plot.show(sceneOf(study, across.value, up.value, zoom.value === frontOnly));
    choice.orderBy(across.value);
  }

  store.follow(["study"], update);
  return view;
}

/**
 * @param {Study} study
 * @param {string} across
 * @param {string} up
 * @param {boolean} isZoomed
 * @returns {import("#plot").Scene}
 */
function sceneOf(study, across, up, isZoomed) {
  /** @param {string} metric */
  const axis = (metric) => {
    const values = metricOf(study, metric);
    const limits = guidesOf(study, metric, "x").map(({ value }) => value);
    const inView = isZoomed ? recommendedRows(study).map((row) => values[row] ?? NaN) : [...values, ...limits];
    return axisOf(metric, inView);
  };
  return {
    x: axis(across),
    y: axis(up),
    guides: [...guidesOf(study, across, "x"), ...guidesOf(study, up, "y")],
    dots: (latest) => ({ x: metricOf(latest, across), y: metricOf(latest, up) }),
  };
}

/**
 * A metric's constraints, and its value to match.
 * @param {Study} study
 * @param {string} metric
 * @param {Guide["axis"]} axis
 * @returns {Guide[]}
 */
function guidesOf(study, metric, axis) {
  const match = objectiveOf(study, metric)?.match ?? null;
  const constraints = study.constraints.filter((constraint) => constraint.metric === metric);
  const guides = constraints.map(({ bound, text }) => ({ axis, value: bound, label: text }));
  return match === null ? guides : [...guides, { axis, value: match, label: "to match" }];
}
