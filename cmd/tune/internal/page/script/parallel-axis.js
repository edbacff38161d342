// One axis of the parallel coordinates, with its brush.

/** @import { Study } from "#data" */
/** @import { Held, Ruler, Stretch } from "#ruler" */
/** @import { Store } from "#store" */
import { element, fill } from "#dom";
import { rounded } from "#format";
import { criterionOf } from "#ruler";

/** In pixels: a shorter drag is a click. */
const leastDrag = 4;
/** So many labels fit on the tallest axis. */
export const mostLabels = 40;
/** So many characters fit between two axes. */
const longestLabel = 16;

export class ParallelAxis {
  #store;
  #owner;
  title = element("div", { class: "title" });
  #ticks = element("div", { class: "ticks" });
  #brush = element("div", { class: "brush", hidden: "" });
  #status = element("div", { class: "held", role: "status" });
  /** It takes the pointer and the keys. */
  strip = element("div", { class: "strip", role: "application", tabindex: "-1" }, this.#brush);
  #track = element("div", { class: "track" }, this.#ticks, this.strip);
  element = element("div", { class: "axis" }, this.title, this.#track, this.#status);
  /** What its labels leave out. */
  notes = /** @type {string[]} */ ([]);

  #held = /** @type {Held | null} */ (null);
  /** The bands that the keys have selected: from the anchor to the head. */
  #run = /** @type {{anchor: number, head: number} | null} */ (null);
  /** A drag that begins on the brush moves it. */
  #drag = /** @type {{start: number, moved: Stretch | null} | null} */ (null);

  /**
   * @param {Store} store
   * @param {Ruler} ruler
   */
  constructor(store, ruler) {
    this.#store = store;
    this.ruler = ruler;
    this.name = ruler.column.name;
    this.#owner = `Axis ${this.name}`;
    this.element.dataset.name = this.name;
    this.strip.ariaLabel = this.#owner;
    this.strip.setAttribute("aria-describedby", "parallel-keys");
    this.strip.addEventListener("pointerdown", (event) => this.#press(event));
    this.strip.addEventListener("pointermove", (event) => this.#move(event));
    this.strip.addEventListener("pointerup", (event) => this.#release(event));
    this.strip.addEventListener("pointercancel", () => this.#endDrag());
    this.strip.addEventListener("keydown", (event) => this.#type(event));
  }

  /** @param {Ruler} ruler */
  show(ruler) {
    this.ruler = ruler;
    const remarks = [...goalsFor(this.#store.study, this.name), ...(ruler.log ? ["log scale"] : [])];
    fill(this.title, [element("b", {}, this.name), element("div", { class: "note" }, remarks.join(", "))]);

    const stride = Math.ceil(ruler.ticks.length / mostLabels);
    const ticks = ruler.ticks.filter((_, i) => i % stride === 0 || i === ruler.ticks.length - 1);
    const long = ticks.map(({ label }) => label).filter((label) => label.length > longestLabel);
    const short = (/** @type {string} */ label) =>
      long.includes(label) ? `${[...label].slice(0, longestLabel - 5).join("")}… [${long.indexOf(label) + 1}]` : label;
    fill(this.#ticks, [
      ...ticks.map(({ place, label }) => element("span", { style: `top: ${100 * place}%` }, short(label))),
      ...ruler.limits.map((place) => element("i", { style: `top: ${100 * place}%` })),
    ]);
    this.notes = long.map((label, i) => `${this.name} [${i + 1}]: ${label}`);
    if (stride > 1) this.notes.push(`Only some labels of ${this.name} fit. Point at a line to read its own.`);
  }

  /** The selection can be cleared elsewhere, so the store says whether there is a brush. */
  showBrush() {
    if (!this.#store.criteria.has(this.#owner)) this.#held = this.#run = null;
    if (!this.#drag) this.#draw(this.#stretch());
    fill(this.#status, [this.#held?.text]);
  }

  /** @returns {Stretch | null} */
  #stretch() {
    const places = this.#held ? this.ruler.placesOf(this.#held) : [];
    return places.length > 0 ? [Math.min(...places), Math.max(...places)] : null;
  }

  /** @param {Stretch | null} stretch */
  #draw(stretch) {
    this.#brush.hidden = !stretch;
    if (stretch) this.#brush.style.inset = `${100 * stretch[0]}% 0 ${100 * (1 - stretch[1])}%`;
  }

  /** @param {Stretch | null} stretch */
  #select(stretch) {
    const held = stretch && this.ruler.heldBy(stretch);
    this.#held = held?.text ? held : null;
    this.#store.select(this.#owner, this.#held && criterionOf(this.name, this.#held));
  }

  /** @param {PointerEvent} event */
  #placeOf(event) {
    const { top, height } = this.strip.getBoundingClientRect();
    return (event.clientY - top) / height;
  }

  /**
   * What the drag has reached, or null while it is no more than a click.
   * @param {PointerEvent} event
   * @returns {Stretch | null}
   */
  #dragged(event) {
    if (!this.#drag) return null;
    const { start, moved } = this.#drag;
    const shift = this.#placeOf(event) - start;
    if (Math.abs(shift) * this.strip.clientHeight < leastDrag) return null;
    if (moved) return [moved[0] + shift, moved[1] + shift];
    return [start + Math.min(shift, 0), start + Math.max(shift, 0)];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    this.#drag = { start: this.#placeOf(event), moved: event.target === this.#brush ? this.#stretch() : null };
    this.strip.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const stretch = this.#dragged(event);
    if (stretch) this.#draw(stretch);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#drag) return;
    const clicked = this.#held ? null : this.#bandNear(this.#placeOf(event));
    this.#run = null;
    this.#select(this.#dragged(event) ?? clicked);
    this.#endDrag();
  }

  #endDrag() {
    this.#drag = null;
    this.showBrush();
  }

  /** @param {number} place */
  #bandNear(place) {
    const gap = (/** @type {Stretch} */ [from, to]) => Math.abs((from + to) / 2 - place);
    return this.ruler.bands.toSorted((a, b) => gap(a) - gap(b))[0] ?? null;
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    if (event.key === "ArrowDown") this.#step(1, event.shiftKey);
    else if (event.key === "ArrowUp") this.#step(-1, event.shiftKey);
    else if (event.key === "Delete" || event.key === "Backspace") this.#select(null);
    else return;
    event.preventDefault();
  }

  /**
   * @param {1 | -1} step
   * @param {boolean} widens
   */
  #step(step, widens) {
    const { bands } = this.ruler;
    const from = this.#run?.head ?? (step > 0 ? -1 : bands.length);
    const head = Math.min(Math.max(from + step, 0), bands.length - 1);
    const anchor = widens && this.#run ? this.#run.anchor : head;
    const places = [bands[anchor] ?? [], bands[head] ?? []].flat();
    this.#run = { anchor, head };
    this.#select([Math.min(...places), Math.max(...places)]);
  }
}

/**
 * What the study asks of a metric.
 * @param {Study} study
 * @param {string} name
 */
function goalsFor({ objectives, constraints }, name) {
  const isOwn = (/** @type {{metric: string}} */ goal) => goal.metric === name;
  return [
    ...objectives.filter(isOwn).map(({ direction, match }) => (match === null ? direction : `match ${rounded(match)}`)),
    ...constraints.filter(isOwn).map(({ atLeast, bound }) => `${atLeast ? "≥" : "≤"} ${rounded(bound)}`),
  ];
}
