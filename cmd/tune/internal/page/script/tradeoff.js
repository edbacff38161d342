// Choosing among objectives: two on the axes, bounds on any, and the trials of the front that are left.

/** @import { Study } from "#data" */
/** @import { Guide } from "#frame" */
/** @import { Store } from "#store" */
import { boundsOf } from "#bounds";
import { button, element, fill, note, Picker, section, table } from "#dom";
import { count } from "#format";
import { Plot } from "#plot";
import { axisOf } from "#scale";
import { columnOf, goalsOf, lossOf, metricOf, parametersOf, recommendedRows, shown } from "#study";
import { CommandBox, summaryOf, trialLink } from "#summary";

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
  const match = study.objectives.find((objective) => objective.metric === metric)?.match ?? null;
  const constraints = study.constraints.filter((constraint) => constraint.metric === metric);
  const guides = constraints.map(({ bound, text }) => ({ axis, value: bound, label: text }));
  return match === null ? guides : [...guides, { axis, value: match, label: "to match" }];
}

/** So many cells of the front are laid out in a few hundredths of a second. */
const cellsAtOnce = 3000;

/** The selected trials of the front, and the one that the reader has taken. */
class Choice {
  #store;
  #trial = element("div");
  #command;
  #metric = "";
  #taken = /** @type {number | null} */ (null);
  #showsAll = false;
  summary = element("div", { id: "choice" });
  list = element("div", { id: "front" });

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#command = new CommandBox(store, { withNotes: true });
    this.summary.append(this.#trial, this.#command.element);
    store.follow(["selection", "opened"], () => this.#update());
  }

  /** @param {string} metric */
  orderBy(metric) {
    this.#metric = metric;
    this.#update();
  }

  #update() {
    const store = this.#store;
    const { study } = store;
    const front = study.objectives.length > 1 ? recommendedRows(study) : [];
    const left = bestFirst(study, this.#metric, front).filter((row) => store.isSelected(row));
    this.summary.hidden = this.list.hidden = front.length === 0;
    if (store.opened !== null && left.includes(store.opened)) this.#taken = store.opened;
    if (!left.includes(this.#taken ?? -1)) this.#taken = null;

    const row = this.#taken ?? left[0] ?? null;
    const title = this.#taken === null ? `The best ${this.#metric} of those left: ` : "Your choice: ";
    const none = [element("h3", {}, "No trial of the front is left.")];
    fill(
      this.#trial,
      row === null ? none : [element("h3", {}, title, trialLink(store, row)), ...summaryOf(study, row)],
    );
    this.#command.show(row);
    this.#listTrials(left, front.length);
  }

  /**
   * @param {number[]} left
   * @param {number} total
   */
  #listTrials(left, total) {
    const { study } = this.#store;
    const columns = [...goalsOf(study).flatMap((metric) => columnOf(study, metric) ?? []), ...parametersOf(study)];
    const listed = this.#showsAll ? left : left.slice(0, Math.ceil(cellsAtOnce / columns.length));
    const rows = listed.map((row) => [
      trialLink(this.#store, row, String(row + 1)),
      ...columns.map((column) => shown(column, row)),
    ]);
    const showAll = button(`List all ${left.length}`, () => {
      this.#showsAll = true;
      this.#update();
    });
    const within = left.length < total ? `, of which ${left.length} in the selection` : "";
    fill(this.list, [
      note(`The front has ${count(total, "trial")}${within}. No other trial beats one of them in every objective.`),
      table("The front", [["trial", ...columns.map(({ name }) => name)], ...rows]),
      listed.length < left.length &&
        element("p", { class: "note" }, `The first ${listed.length} are listed. `, showAll),
    ]);
  }
}

/**
 * A metric that is only constrained is better the further it lies from its bound.
 * @param {Study} study
 * @param {string} metric
 * @param {number[]} rows
 */
function bestFirst(study, metric, rows) {
  const values = metricOf(study, metric);
  const objective = study.objectives.find((goal) => goal.metric === metric);
  const hasFloor = study.constraints.some((goal) => goal.metric === metric && goal.atLeast);
  /** @param {number} row */
  const loss = (row) => {
    const value = values[row] ?? NaN;
    if (objective) return lossOf(objective, value);
    return hasFloor ? -value : value;
  };
  return [...rows].sort((a, b) => loss(a) - loss(b));
}
