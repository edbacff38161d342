// A chart with two axes, in which trials can be pointed at, opened and selected, by mouse, touch or keys.

/** @import { Brush } from "#canvas" */
/** @import { Study } from "#data" */
/** @import { Dots, Placed } from "#dots" */
/** @import { Frame, Guide } from "#frame" */
/** @import { Axis } from "#scale" */
/** @import { Store } from "#store" */
import { Canvas } from "#canvas";
import { element, fill, note } from "#dom";
import { nearestTo, paintDots, place } from "#dots";
import { count, rounded } from "#format";
import { paintFrame, paintGuide } from "#frame";
import { captionOf, legend } from "#marks";

/**
 * @typedef {object} Scene
 * @property {Axis} x
 * @property {Axis} y
 * @property {(study: Study) => Dots} [dots] a function, so that a selection also holds for later trials
 * @property {Guide[]} [guides]
 * @property {(frame: Frame) => void} [paint] what lies under the dots
 * @property {(frame: Frame, x: number, y: number) => number | null} [pick] the row at a pixel where no dot is near
 */

/** @typedef {{x: number, y: number}} Pixel */

/** In pixels: a shorter drag is a click. */
const leastDrag = 5;
/** Page Up and Page Down pass this share of the dots. */
const pageShare = 0.1;

export class Plot {
  #store;
  #owner;
  #canvas = new Canvas((brush) => this.#paint(brush));
  #titles = { x: element("div", { class: "x-title" }), y: element("div", { class: "y-title" }) };
  #cursor = element("div", { class: "cursor", hidden: "" });
  #openedRing = element("div", { class: "cursor opened", hidden: "" });
  #box = element("div", { class: "box", hidden: "" });
  #tip = element("div", { class: "tip", role: "status" });
  #notes = element("div");
  #area = element("div", { class: "area" }, this.#canvas.element, this.#box, this.#openedRing, this.#cursor, this.#tip);
  element = element("figure", { class: "plot" }, this.#titles.y, this.#area, this.#titles.x, this.#notes);

  #scene = /** @type {Scene | null} */ (null);
  #frame = /** @type {Frame | null} */ (null);
  #dots = /** @type {Dots} */ ({ x: [], y: [] });
  #placed = /** @type {Placed[]} */ ([]);
  #pointed = /** @type {Placed | null} */ (null);
  #dragStart = /** @type {Pixel | null} */ (null);

  /**
   * @param {Store} store
   * @param {string} owner names the chart, also in the selection
   */
  constructor(store, owner) {
    this.#store = store;
    this.#owner = owner;
    const area = this.#area;
    area.addEventListener("pointerdown", (event) => this.#press(event));
    area.addEventListener("pointermove", (event) => this.#move(event));
    area.addEventListener("pointerup", (event) => this.#release(event));
    area.addEventListener("pointercancel", () => this.#endDrag());
    area.addEventListener("pointerleave", () => this.#point(null));
    area.addEventListener("blur", () => this.#point(null));
    area.addEventListener("keydown", (event) => this.#type(event));
    store.follow(["selection", "opened"], () => {
      if (this.#scene?.dots) this.#canvas.repaint();
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    this.#dots = scene.dots?.(this.#store.study) ?? { x: [], y: [] };
    for (const name of /** @type {const} */ (["x", "y"])) {
      fill(this.#titles[name], [scene[name].title + (scene[name].log ? " (log scale)" : "")]);
    }
    const keys = scene.dots ? ". The arrow keys go through the trials, and Enter opens one." : "";
    this.#area.setAttribute("role", scene.dots ? "application" : "img");
    this.#area.setAttribute("aria-label", `${this.#owner}: ${scene.y.title} by ${scene.x.title}${keys}`);
    if (scene.dots) this.#area.tabIndex = 0;
    this.#canvas.repaint();
  }

  /** @param {Brush} brush */
  #paint(brush) {
    if (!this.#scene) return;
    const { x, y, guides = [], paint } = this.#scene;
    const frame = paintFrame(brush, x, y);
    this.#frame = frame;
    paint?.(frame);
    this.#placed = place(frame, this.#dots);
    paintDots(frame, this.#store, this.#placed);
    for (const guide of guides) paintGuide(frame, guide);
    moveTo(this.#openedRing, this.#placed.find(({ row }) => row === this.#store.opened) ?? null);
    this.#explain();
  }

  #explain() {
    const { x, y } = this.#dots;
    const hasHeight = (/** @type {number} */ row) => this.#scene?.y.withNone || !Number.isNaN(y[row] ?? NaN);
    const all = Array.from(x).filter((across, row) => !Number.isNaN(across) && hasHeight(row));
    const hidden = all.length - this.#placed.length;
    const rows = this.#placed.map(({ row }) => row);
    fill(this.#notes, [legend(this.#store.study, rows), hidden > 0 && note(`Out of view: ${count(hidden, "trial")}.`)]);
  }

  /** @param {PointerEvent} event */
  #pixelOf(event) {
    const { left, top } = this.#area.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {Pixel} pixel */
  #trialAt({ x, y }) {
    const selected = this.#placed.filter(({ row }) => this.#store.isSelected(row));
    const dot = nearestTo(selected, x, y) ?? nearestTo(this.#placed, x, y);
    if (dot || !this.#frame) return dot;
    const row = this.#scene?.pick?.(this.#frame, x, y) ?? null;
    return row === null ? null : { row, x, y };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || !this.#scene?.dots) return;
    this.#dragStart = this.#pixelOf(event);
    this.#area.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#dragStart, this.#pixelOf(event)];
    if (!from || !isDrag(from, to)) {
      this.#point(this.#trialAt(to));
      return;
    }
    this.#point(null);
    moveTo(this.#box, { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y) });
    this.#box.style.width = `${Math.abs(to.x - from.x)}px`;
    this.#box.style.height = `${Math.abs(to.y - from.y)}px`;
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const [from, to] = [this.#dragStart, this.#pixelOf(event)];
    this.#endDrag();
    if (!from) return;
    const clicked = this.#trialAt(to);
    if (isDrag(from, to)) this.#selectBetween(from, to);
    else if (clicked) this.#store.open(clicked.row);
    else this.#store.select(this.#owner, null);
  }

  #endDrag() {
    this.#dragStart = null;
    this.#box.hidden = true;
  }

  /**
   * @param {Pixel} from
   * @param {Pixel} to
   */
  #selectBetween(from, to) {
    const [scene, frame] = [this.#scene, this.#frame];
    if (!scene?.dots || !frame) return;
    const dotsOf = scene.dots;
    const across = rangeOf(frame.x.valueAt(from.x), frame.x.valueAt(to.x));
    const up = rangeOf(frame.y.valueAt(from.y), frame.y.valueAt(to.y));
    const none = frame.y.at(NaN);
    const takesNone = Math.min(from.y, to.y) <= none && none <= Math.max(from.y, to.y);
    const holdsUp = (/** @type {number} */ value) => (Number.isNaN(value) ? takesNone : up.holds(value));
    this.#store.select(this.#owner, {
      label: `${scene.x.title} ${across.text}, ${scene.y.title} ${up.text}${takesNone ? " or none" : ""}`,
      test(study) {
        const { x, y } = dotsOf(study);
        return (row) => across.holds(x[row] ?? NaN) && holdsUp(y[row] ?? NaN);
      },
    });
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const dots = this.#placed.filter(({ row }) => this.#store.isSelected(row));
    const at = dots.findIndex(({ row }) => row === this.#pointed?.row);
    const page = Math.ceil(pageShare * dots.length);
    /** @type {Record<string, number>} */
    const moves = { ArrowRight: 1, ArrowLeft: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const move = moves[event.key];
    if (event.key === "Enter" && this.#pointed) this.#store.open(this.#pointed.row);
    else if (move) this.#point(dots[Math.min(Math.max(at + move, 0), dots.length - 1)] ?? null);
    else return;
    event.preventDefault();
  }

  /** @param {Placed | null} dot */
  #point(dot) {
    this.#pointed = dot;
    moveTo(this.#cursor, dot);
    this.#area.classList.toggle("pointing", dot !== null);
    this.#tip.classList.toggle("left", (dot?.x ?? 0) > this.#area.clientWidth / 2);
    fill(this.#tip, dot ? this.#describe(dot.row).map((line) => element("div", {}, line)) : []);
  }

  /** @param {number} row */
  #describe(row) {
    const study = this.#store.study;
    const lines = [captionOf(study, row)];
    for (const name of /** @type {const} */ (["y", "x"])) {
      const [axis, value] = [this.#scene?.[name], this.#dots[name][row] ?? NaN];
      if (!axis || Number.isNaN(value)) continue;
      lines.push(`${axis.title}: ${rounded(value / (axis.unit?.size ?? 1))}${axis.unit?.name ?? ""}`);
    }
    return lines;
  }
}

/**
 * @param {Pixel} from
 * @param {Pixel} to
 */
function isDrag(from, to) {
  return Math.hypot(to.x - from.x, to.y - from.y) >= leastDrag;
}

/**
 * @param {number} one
 * @param {number} other
 */
function rangeOf(one, other) {
  const [low, high] = [Math.min(one, other), Math.max(one, other)];
  return {
    text: `${rounded(low, 4)} to ${rounded(high, 4)}`,
    holds: (/** @type {number} */ value) => low <= value && value <= high,
  };
}

/**
 * Null hides the overlay.
 * @param {HTMLElement} overlay
 * @param {Pixel | null} pixel
 */
function moveTo(overlay, pixel) {
  overlay.hidden = pixel === null;
  if (pixel) overlay.style.translate = `${pixel.x}px ${pixel.y}px`;
}
