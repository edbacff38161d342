// The best so far of several studies, by trials and by cost.

/** @import { Points } from "#compare-lines" */
/** @import { Objective, Study } from "#data" */
/** @import { Store } from "#store" */
import { lineKey, paintLines } from "#compare-lines";
import { element, fill, note, Picker } from "#dom";
import { count } from "#format";
import { Plot } from "#plot";
import { axisOf } from "#scale";
import { columnOf, metricOf, objectiveOf, rowsOf, staircase } from "#study";

/** tune measures it for each program that it runs. */
const wallTime = "wall_time";

export class ComparedProgress {
  #studies = /** @type {Study[]} */ ([]);
  #metric = /** @type {string | null} */ (null);
  #cost = new Picker("Cost", () => this.#draw());
  #byTrials;
  #byCost;
  #charts;
  #legend = element("p", { class: "legend" });
  #notes = element("div");

  /** @param {Store} store */
  constructor(store) {
    this.#byTrials = new Plot(store, "Studies by trials");
    this.#byCost = new Plot(store, "Studies by cost");
    const tiles = element("div", { class: "tiles" }, this.#byTrials.element, this.#byCost.element);
    this.#charts = element("div", {}, this.#cost.element, tiles, this.#legend);
    this.element = element("div", {}, this.#charts, this.#notes);
  }

  /**
   * @param {Study[]} studies
   * @param {string | null} metric an objective of them all
   */
  show(studies, metric) {
    this.#studies = studies;
    this.#metric = metric;
    this.#draw();
  }

  #draw() {
    const [studies, metric] = [this.#studies, this.#metric];
    this.#charts.hidden = metric === null;
    if (metric === null) {
      fill(this.#notes, [note("These studies share no objective, so their progress cannot be compared.")]);
      return;
    }
    const keys = studies.map((study, i) => lineKey(i, study.name));
    fill(this.#legend, keys);
    const byTrials = studies.map((study) => steps(study, metric, rowsOf(study).fill(1)));
    this.#byTrials.show(sceneOf(byTrials, metric, "trials", true));
    const notes = [...directionNotes(studies, metric), ...emptyNotes(studies, metric), ...this.#drawByCost(metric)];
    fill(this.#notes, notes.map(note));
  }

  /**
   * It returns what the reader has to know.
   * @param {string} metric
   */
  #drawByCost(metric) {
    const studies = this.#studies;
    const { costs, others } = possibleCosts(studies, metric);
    this.#cost.offer(costs.length > 0 ? [...costs, ...others] : ["", ...others]);
    const cost = this.#cost.value;
    this.#byCost.element.hidden = cost === "";
    if (cost === "") {
      const remedy = others.length > 0 ? " You can choose another metric as the cost." : "";
      return [`There is no chart by cost, as these studies share neither a cost nor ${wallTime}.${remedy}`];
    }
    const lines = studies.map((study) => steps(study, metric, costsOf(study, cost)));
    this.#byCost.show(sceneOf(lines, metric, `total ${cost}`, false));
    return studies.flatMap((study) => unmeasuredNotes(study, cost));
  }
}

/**
 * @param {Study} study
 * @param {string} metric
 */
function sharedObjective(study, metric) {
  return /** @type {Objective} */ (objectiveOf(study, metric));
}

/**
 * A staircase from the first record to the end of the study.
 * @param {Study} study
 * @param {string} metric
 * @param {ArrayLike<number>} costs of each row
 * @returns {Points}
 */
function steps(study, metric, costs) {
  let total = 0;
  const totals = Array.from(costs, (cost) => (total += Number.isNaN(cost) ? 0 : cost));
  return staircase(sharedObjective(study, metric).records, totals, metricOf(study, metric), total);
}

/**
 * @param {Points[]} lines
 * @param {string} metric
 * @param {string} across
 * @param {boolean} whole
 * @returns {import("#plot").Scene}
 */
function sceneOf(lines, metric, across, whole) {
  const xs = lines.flat().map(([x]) => x);
  const ys = lines.flat().map(([, y]) => y);
  return {
    x: axisOf(across, [0, ...xs], { whole }),
    y: axisOf(`best ${metric} measured so far`, ys),
    paint: (frame) => paintLines(frame, lines),
  };
}

/**
 * The metrics that every study has and that can be added up: those known to be costs, and the others.
 * @param {Study[]} studies
 * @param {string} objective
 */
function possibleCosts(studies, objective) {
  const known = new Set([...studies.flatMap((study) => study.cost?.metric ?? []), wallTime]);
  const metrics = (studies[0]?.columns ?? []).filter((column) => column.role === "metric");
  const others = metrics.map((column) => column.name).filter((name) => !known.has(name) && name !== objective);
  const isShared = (/** @type {string} */ name) => studies.every((study) => canBeCost(study, name));
  return { costs: [...known].filter(isShared), others: others.filter(isShared) };
}

/**
 * @param {Study} study
 * @param {string} name
 */
function canBeCost(study, name) {
  if (study.cost?.metric === name) return true;
  if (columnOf(study, name)?.role !== "metric") return false;
  const values = metricOf(study, name);
  return values.some((value) => value > 0) && !values.some((value) => value < 0);
}

/**
 * @param {Study} study
 * @param {string} cost
 */
function costsOf(study, cost) {
  return study.cost?.metric === cost ? study.cost.each : metricOf(study, cost);
}

/**
 * @param {Study} study
 * @param {string} cost
 */
function unmeasuredNotes(study, cost) {
  const costs = costsOf(study, cost);
  const unmeasured = rowsOf(study).filter((row) => Number.isNaN(costs[row]) && study.standings[row] !== "pending");
  if (unmeasured.length === 0) return [];
  return [`The total of “${study.name}” leaves out ${count(unmeasured.length, "trial")} with no ${cost}.`];
}

/**
 * @param {Study[]} studies
 * @param {string} metric
 */
function directionNotes(studies, metric) {
  const aims = studies.map((study) => {
    const { direction, match } = sharedObjective(study, metric);
    return match === null ? `${direction}s it` : `brings it to ${match}`;
  });
  if (new Set(aims).size === 1) return [];
  const each = studies.map((study, i) => `“${study.name}” ${aims[i]}`).join(", ");
  return [`Their directions for ${metric} differ: ${each}. Each line is the best by its own direction.`];
}

/**
 * @param {Study[]} studies
 * @param {string} metric
 */
function emptyNotes(studies, metric) {
  const empty = studies.filter((study) => sharedObjective(study, metric).records.length === 0);
  return empty.map((study) => {
    const hasContext = study.columns.some((column) => column.parameter?.context);
    const reason = hasContext ? "its best depends on the context" : "none of its trials can be recommended yet";
    return `“${study.name}” has no line, as ${reason}.`;
  });
}
