// The part of a trial's panel that is fetched when the trial is opened. A server may be slow with it, or fail.

/** @import { TrialDetail } from "#data" */
/** @import { Frame } from "#frame" */
/** @import { Store } from "#store" */
import { button, copyable, element, fill, note, Picker } from "#dom";
import { messageOf } from "#format";
import { paintLine } from "#frame";
import { Plot } from "#plot";
import { axisOf } from "#scale";
import { lineOf } from "#overview";

/**
 * The fetches for one opened trial. There is one at a time, so that updates cannot outrun a slow server.
 * @typedef {{row: number, isFetching: boolean, isStale: boolean}} Visit
 */

/** A curve of no more points than these shows each. Its radius is in pixels. */
const fewPoints = 30;
const pointRadius = 2.5;

export class Details {
  #store;
  #plot;
  #visit = /** @type {Visit | null} */ (null);
  #detail = /** @type {TrialDetail | null} */ (null);
  #status = element("div", { role: "status" });
  #command = element("div");
  #metric = new Picker("Metric", () => this.#drawCurve());
  #curves = element("div", {}, element("h3", {}, "Curves"), this.#metric.element);
  #logNote = element("div");
  #log = element("pre", { class: "log", tabindex: "0", role: "group", "aria-label": "The end of the output" });
  #facts = element("div");
  #fetched = element("div", {}, this.#command, this.#curves, this.#logNote, this.#log, this.#facts);
  notes = element("div", { class: "notes" });
  element = element("div", {}, this.#status, this.#fetched);

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#plot = new Plot(store, "The trial's curve");
    this.#curves.append(this.#plot.element);
  }

  /**
   * For the trial that is shown already, it keeps what it has until there is newer.
   * @param {number} row
   */
  show(row) {
    if (this.#visit?.row !== row) {
      this.#visit = { row, isFetching: false, isStale: true };
      this.#draw(null);
      fill(this.#status, [note("Loading its command, curves and output…")]);
    }
    void this.#refresh(this.#visit);
  }

  forget() {
    this.#visit = null;
  }

  /** @param {Visit} visit */
  async #refresh(visit) {
    visit.isStale = true;
    if (visit.isFetching) return;
    visit.isFetching = true;
    while (visit.isStale && visit === this.#visit) {
      visit.isStale = false;
      await this.#fetch(visit);
    }
    visit.isFetching = false;
  }

  /** @param {Visit} visit */
  async #fetch(visit) {
    try {
      const detail = await this.#store.source.trial(this.#store.study.name, visit.row);
      if (visit !== this.#visit) return;
      fill(this.#status, []);
      this.#draw(detail);
    } catch (error) {
      if (visit !== this.#visit) return;
      const loss = this.#detail ? "What follows may be out of date" : "Its command, curves and output are missing";
      const retry = button("Try again", () => this.#visit && this.show(this.#visit.row));
      fill(this.#status, [element("p", { class: "error" }, `${loss}. ${messageOf(error)}`), retry]);
    }
  }

  /** @param {TrialDetail | null} detail */
  #draw(detail) {
    const isFirst = this.#detail === null;
    this.#detail = detail;
    this.#fetched.hidden = detail === null;
    const notes = (detail?.notes ?? []).map((text) => element("p", {}, text));
    fill(this.notes, notes);
    if (!detail) return;
    const { command, curves, log, logNote, facts } = detail;
    fill(this.#command, command === "" ? [] : [element("h3", {}, "Command"), copyable(command)]);
    this.#curves.hidden = curves.length === 0;
    if (curves.length > 0) this.#offerCurves(curves.map(({ metric }) => metric));
    const remark = log === "" ? logNote || "It printed nothing." : logNote;
    fill(this.#logNote, [element("h3", {}, "Output"), remark !== "" && note(remark)]);
    this.#log.hidden = !log;
    fill(this.#log, [log]);
    if (isFirst) this.#log.scrollTop = this.#log.scrollHeight;
    fill(this.#facts, [facts.length > 0 && element("h3", {}, "Facts"), ...facts.map((fact) => lineOf(...fact))]);
  }

  /** @param {string[]} metrics */
  #offerCurves(metrics) {
    const objective = this.#store.study.objectives.find(({ metric }) => metrics.includes(metric));
    this.#metric.offer(metrics, objective?.metric);
    this.#drawCurve();
  }

  #drawCurve() {
    const curve = this.#detail?.curves.find(({ metric }) => metric === this.#metric.value);
    if (!curve) return;
    const { metric, steps, values } = curve;
    const stepTitle = this.#store.study.curves.find((curves) => curves.metric === metric)?.axis ?? "step";
    const points = steps.map((step, i) => /** @type {[number, number]} */ ([step, values[i] ?? NaN]));
    this.#plot.show({
      x: axisOf(stepTitle, steps, { log: false, whole: steps.every(Number.isInteger) }),
      y: axisOf(metric, values),
      paint: (frame) => paintCurve(frame, points),
    });
  }
}

/**
 * @param {Frame} frame
 * @param {[number, number][]} points
 */
function paintCurve(frame, points) {
  paintLine(frame, points, { colour: "accent" });
  if (points.length > fewPoints) return;
  const { context, x, y, colour } = frame;
  context.fillStyle = colour("accent");
  for (const [step, value] of points) {
    context.beginPath();
    context.arc(x.at(step), y.at(value), pointRadius, 0, 2 * Math.PI);
    context.fill();
  }
}
