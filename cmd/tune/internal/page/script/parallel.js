// Parallel coordinates: an axis for each goal and each parameter, and a line across them for each trial.

/** @import { Study } from "#data" */
/** @import { Store } from "#store" */
import { element, fill, note, Picker, section } from "#dom";
import { count } from "#format";
import { mostLabels, ParallelAxis } from "#parallel-axis";
import { ParallelLines } from "#parallel-lines";
import { rulerOf } from "#ruler";
import { analysisOf, columnOf, goalsOf, objectiveOf, parametersOf } from "#study";

const pointerHelp =
  "Drag along an axis to select, and click it to clear. Click a line to open it. Drag a title to move it.";
const keyHelp =
  "← and → go to another axis, and with Shift move this one. ↑ and ↓ select a part of it, with Shift a larger one, " +
  "and Delete clears that. Page Up and Page Down go through the lines, and Enter opens one.";

/** @param {Store} store */
export function parallelView(store) {
  return new Parallel(store).element;
}

class Parallel {
  #store;
  #objective = new Picker("Order and shade by", () => this.#reset());
  #grid = element("div", { class: "axes" });
  #summary = element("p", { class: "note" });
  #labelNotes = element("div");
  #lines;

  /** From left to right. The style puts them in this order, as an element that is moved would lose the focus. */
  #axes = /** @type {ParallelAxis[]} */ ([]);
  /** The axis that Tab comes to. Once there is one, the reader is at work, so an update keeps the order. */
  #current = /** @type {ParallelAxis | null} */ (null);

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    const scroller = element("div", { class: "scroller", tabindex: "-1" }, this.#grid);
    this.#lines = new ParallelLines(store, scroller);
    this.#grid.append(this.#lines.element);
    this.element = section(
      "parallel",
      "Trials across the parameters",
      element("div", { class: "controls" }, this.#objective.element, this.#summary),
      element("div", { class: "chart" }, scroller, this.#lines.tip),
      this.#lines.notes,
      this.#labelNotes,
      note(pointerHelp),
      element("p", { class: "note", id: "parallel-keys" }, keyHelp),
    );
    let name = store.study.name;
    store.follow(["study"], () => {
      if (name !== store.study.name) this.#current = null;
      name = store.study.name;
      this.#update();
    });
    store.follow(["selection"], () => this.#axes.forEach((axis) => axis.showBrush()));
  }

  #reset() {
    this.#current = null;
    this.#update();
  }

  #update() {
    const { study } = this.#store;
    this.element.hidden = study.standings.length === 0;
    this.#objective.offer(study.objectives.map(({ metric }) => metric));
    const wanted = namesInOrder(study, this.#objective.value);
    const kept = this.#current ? this.#axes.map(({ name }) => name).filter((name) => wanted.includes(name)) : [];
    const old = new Map(this.#axes.map((axis) => [axis.name, axis]));
    const columns = [...new Set([...kept, ...wanted])].flatMap((name) => columnOf(study, name) ?? []);
    this.#axes = columns.map((column) => {
      const ruler = rulerOf(study, column);
      const axis = old.get(column.name) ?? this.#attach(new ParallelAxis(this.#store, ruler));
      old.delete(column.name);
      axis.show(ruler);
      return axis;
    });
    for (const axis of old.values()) axis.element.remove();

    const labels = Math.max(0, ...this.#axes.map(({ ruler }) => ruler.ticks.length));
    this.#grid.style.setProperty("--labels", String(Math.min(labels, mostLabels)));
    const isRanked = !this.#current && importancesOf(study, this.#objective.value).length > 0;
    fill(this.#summary, [
      count(parametersOf(study).length, "parameter") + (isRanked ? ", the most important first." : "."),
    ]);
    fill(
      this.#labelNotes,
      this.#axes.flatMap((axis) => axis.notes.map(note)),
    );
    this.#arrange();
  }

  #arrange() {
    this.#axes.forEach((axis, i) => (axis.element.style.order = String(i)));
    this.#grid.style.setProperty("--axes", String(this.#axes.length));
    this.#markCurrent();
    const rulers = this.#axes.map(({ ruler }) => ruler);
    const objective = objectiveOf(this.#store.study, this.#objective.value);
    this.#lines.show(rulers, objective);
  }

  #markCurrent() {
    const current = this.#axes.find((axis) => axis === this.#current) ?? this.#axes[0];
    for (const axis of this.#axes) axis.strip.tabIndex = axis === current ? 0 : -1;
  }

  /** @param {ParallelAxis} axis */
  #attach(axis) {
    axis.strip.addEventListener("focus", () => {
      this.#current = axis;
      this.#markCurrent();
    });
    axis.strip.addEventListener("blur", () => this.#lines.point(null));
    axis.strip.addEventListener("keydown", (event) => this.#type(axis, event));
    axis.title.addEventListener("pointerdown", (event) => axis.title.setPointerCapture(event.pointerId));
    axis.title.addEventListener("pointermove", (event) => {
      if (!axis.title.hasPointerCapture(event.pointerId)) return;
      const { left, width } = this.#grid.getBoundingClientRect();
      this.#move(axis, Math.floor((this.#axes.length * (event.clientX - left)) / width));
    });
    this.#grid.append(axis.element);
    return axis;
  }

  /**
   * @param {ParallelAxis} axis
   * @param {number} index
   */
  #move(axis, index) {
    if (!this.#axes[index] || this.#axes[index] === axis) return;
    this.#axes = this.#axes.filter((other) => other !== axis).toSpliced(index, 0, axis);
    this.#current = axis;
    fill(this.#summary, [`${count(parametersOf(this.#store.study).length, "parameter")}.`]);
    this.#arrange();
  }

  /**
   * @param {ParallelAxis} axis
   * @param {KeyboardEvent} event
   */
  #type(axis, event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return; // those are the browser's
    if (event.key === "ArrowRight") this.#goSideways(axis, 1, event.shiftKey);
    else if (event.key === "ArrowLeft") this.#goSideways(axis, -1, event.shiftKey);
    else if (event.key === "PageDown") this.#lines.pointNext(axis.ruler, 1);
    else if (event.key === "PageUp") this.#lines.pointNext(axis.ruler, -1);
    else if (event.key === "Enter") this.#lines.openPointed();
    else return;
    event.preventDefault();
  }

  /**
   * @param {ParallelAxis} axis
   * @param {1 | -1} step
   * @param {boolean} carries the axis along
   */
  #goSideways(axis, step, carries) {
    const index = this.#axes.indexOf(axis) + step;
    if (carries) this.#move(axis, index);
    this.#axes[index]?.strip.focus({ preventScroll: true });
    this.#axes[index]?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/**
 * The goals, and then the parameters by their importance for a metric.
 * @param {Study} study
 * @param {string} metric
 */
function namesInOrder(study, metric) {
  const totals = new Map(importancesOf(study, metric).map(({ param, total }) => [param, total]));
  const parameters = parametersOf(study).map(({ name }) => name);
  parameters.sort((a, b) => (totals.get(b) ?? 0) - (totals.get(a) ?? 0));
  return [...goalsOf(study), ...parameters];
}

/**
 * @param {Study} study
 * @param {string} metric
 */
function importancesOf(study, metric) {
  return analysisOf(study, metric)?.importances ?? [];
}
