// The lines of the parallel coordinates. Only those between the axes in view are painted.

/** @import { Brush } from "#canvas" */
/** @import { Objective, Study } from "#data" */
/** @import { Line } from "#lines" */
/** @import { Ruler } from "#ruler" */
/** @import { Store } from "#store" */
import { Canvas } from "#canvas";
import { element, fill, note } from "#dom";
import { paintDots } from "#dots";
import { chooseLines, lineAt, paintHighlight, paintLines } from "#lines";
import { captionOf, legend } from "#marks";
import { lossOf, metricOf, rowsOf, shown } from "#study";

/** More lines only hide each other, and take too long to paint. */
const mostLines = 600;
/** In pixels, from the left of an axis's column: the middle of its strip. */
const inset = 14;

export class ParallelLines {
  #store;
  #scroller;
  #canvas = new Canvas((brush) => this.#paint(brush));
  #overlay = new Canvas((brush) => this.#paintOverlay(brush));
  element = element("div", { class: "lines" }, this.#canvas.element, this.#overlay.element);
  tip = element("div", { class: "tip", role: "status" });
  notes = element("div");

  #rulers = /** @type {Ruler[]} */ ([]);
  #objective = /** @type {Objective | undefined} */ (undefined);
  #inView = /** @type {{ruler: Ruler, x: number}[]} */ ([]);
  #lines = /** @type {Line[]} */ ([]);
  #pointed = /** @type {number | null} */ (null);

  /**
   * @param {Store} store
   * @param {HTMLElement} scroller it holds the axes, in columns of equal width
   */
  constructor(store, scroller) {
    this.#store = store;
    this.#scroller = scroller;
    scroller.addEventListener("scroll", () => this.#canvas.repaint());
    this.element.addEventListener("pointermove", (event) => this.#hover(event));
    this.element.addEventListener("pointerleave", () => this.point(null));
    this.element.addEventListener("click", (event) => {
      this.#hover(event);
      this.openPointed();
    });
    store.follow(["selection"], () => this.#canvas.repaint());
    store.follow(["opened"], () => this.#overlay.repaint());
  }

  /**
   * @param {Ruler[]} rulers from left to right
   * @param {Objective} [objective] the one that shades the lines
   */
  show(rulers, objective) {
    this.#rulers = rulers;
    this.#objective = objective;
    this.#canvas.repaint();
  }

  /**
   * @param {number | null} row
   * @param {Ruler[]} [rulers] those whose values the tip gives
   */
  point(row, rulers = []) {
    if (row !== this.#pointed) this.#overlay.repaint();
    this.#pointed = row;
    this.element.classList.toggle("pointing", row !== null);
    const texts = row === null ? [] : describe(this.#store.study, row, rulers);
    fill(
      this.tip,
      texts.map((text) => element("div", {}, text)),
    );
  }

  /**
   * Points at the selected line that comes next along an axis.
   * @param {Ruler} ruler
   * @param {1 | -1} step
   */
  pointNext(ruler, step) {
    const rows = rowsOf(this.#store.study).filter((row) => this.#store.isSelected(row));
    rows.sort((a, b) => step * (ruler.placeOf(a) - ruler.placeOf(b) || a - b));
    const next = rows[rows.indexOf(this.#pointed ?? -1) + 1];
    if (next !== undefined) this.point(next, [ruler]);
  }

  openPointed() {
    if (this.#pointed !== null) this.#store.open(this.#pointed);
  }

  /** @param {MouseEvent} event */
  #hover(event) {
    const { left, top } = this.element.getBoundingClientRect();
    const pixel = { x: event.clientX - left, y: event.clientY - top };
    const sides = [this.#inView.findLast(({ x }) => x <= pixel.x), this.#inView.find(({ x }) => x > pixel.x)];
    const rulers = sides.flatMap((side) => side?.ruler ?? []);
    this.point(lineAt(this.#store, this.#lines, pixel), rulers);
  }

  /** @param {Brush} brush */
  #paint(brush) {
    const store = this.#store;
    const { scrollLeft, scrollWidth } = this.#scroller;
    const spacing = scrollWidth / this.#rulers.length;
    const placed = this.#rulers.map((ruler, i) => ({ ruler, x: inset + i * spacing - scrollLeft }));
    this.#inView = placed.filter(({ x }) => -spacing < x && x < brush.width + spacing);
    this.element.style.translate = `${Math.floor(scrollLeft)}px`;

    const rows = rowsOf(store.study);
    const chosen = chooseLines(store, rows, mostLines);
    const shades = shadesOf(brush, store.study, chosen.rows, this.#objective);
    this.#lines = chosen.rows.map((row) => this.#lineOf(row, brush.height));
    paintLines(brush, store, this.#lines, (row) => shades.get(row) ?? brush.colour("accent"));
    // Some standings have the same line, so the first axis in view also has each trial's mark.
    const first = this.#inView.findIndex(({ x }) => x > 0);
    const dots = this.#lines.flatMap(({ row, points }) => (points[first] ? { row, ...points[first] } : []));
    paintDots(brush, store, dots);
    this.#overlay.paintNow();

    const key = legend(store.study, rows);
    if (this.#objective && shades.size > 1) key.append(shadeKey(this.#objective));
    const scrolls = scrollWidth > brush.width;
    fill(this.notes, [
      key,
      scrolls && note("Scroll sideways for the other axes."),
      chosen.note !== "" && note(chosen.note),
    ]);
  }

  /** @param {Brush} brush */
  #paintOverlay(brush) {
    for (const row of [this.#store.opened, this.#pointed]) {
      if (row !== null) paintHighlight(brush, this.#store, this.#lineOf(row, brush.height));
    }
  }

  /**
   * @param {number} row
   * @param {number} height
   */
  #lineOf(row, height) {
    return { row, points: this.#inView.map(({ ruler, x }) => ({ x, y: height * ruler.placeOf(row) })) };
  }
}

/**
 * @param {Study} study
 * @param {number} row
 * @param {Ruler[]} rulers
 */
function describe(study, row, rulers) {
  const values = rulers.map(({ column }) => `${column.name}: ${shown(column, row) || "none"}`);
  return [captionOf(study, row), ...values];
}

/** The eye tells no more shades apart. */
const shadeCount = 10;

/**
 * The colours of the complete ones among some rows. They go by rank, so a wild value does not make the rest alike.
 * @param {Brush} brush
 * @param {Study} study
 * @param {number[]} rows
 * @param {Objective} [objective]
 * @returns {Map<number, string>}
 */
function shadesOf({ colour }, study, rows, objective) {
  if (!objective) return new Map();
  const values = metricOf(study, objective.metric);
  const loss = (/** @type {number} */ row) => lossOf(objective, values[row] ?? NaN);
  const complete = rows.filter((row) => study.standings[row] === "complete");
  const losses = Float64Array.from(complete, loss).sort();
  const [better, worse] = [colour("accent"), colour("worse")];
  const shade = (/** @type {number} */ row) => {
    const rank = Math.floor((shadeCount * losses.indexOf(loss(row))) / losses.length);
    return `color-mix(in srgb, ${worse} ${(100 * rank) / (shadeCount - 1)}%, ${better})`;
  };
  return new Map(complete.map((row) => [row, shade(row)]));
}

/** @param {Objective} objective */
function shadeKey({ metric }) {
  return element("span", {}, `${metric}: better`, element("i", { class: "shades" }), "worse");
}
