// Trials as lines: which are drawn, how they look, and which is at a pixel.

/** @import { Brush } from "#canvas" */
/** @import { Store } from "#store" */
import { count } from "#format";
import { kinds, kindsOf, marks } from "#marks";

/** @typedef {{x: number, y: number}} Pixel */
/** @typedef {{row: number, points: Pixel[]}} Line its points go from left to right */

/** Those that are not selected are only a backdrop, so fewer will do. */
const backdropShare = 0.25;
/** A rare kind of trial keeps this many lines, whatever its share. */
const leastOfKind = 20;

/**
 * Chooses about so many of the rows to draw, with a note if that is not all. Those that belong on top come last.
 * @param {Store} store
 * @param {number[]} rows
 * @param {number} most
 */
export function chooseLines(store, rows, most) {
  const selected = rows.filter((row) => store.isSelected(row));
  const others = rows.filter((row) => !store.isSelected(row));
  const front = sample(store, selected, most);
  const back = sample(store, others, most * backdropShare);
  const share = store.selected
    ? `${part(front, selected, "selected trial")} and ${part(back, others, "other")}`
    : part(front, selected, "trial");
  const isAll = front.length + back.length === rows.length;
  const note = `Lines are drawn for ${share}, as an even sample. You still select among all.`;
  return { rows: [...back, ...front], note: isAll ? "" : note };
}

/**
 * @param {number[]} some
 * @param {number[]} all
 * @param {string} noun
 */
function part(some, all, noun) {
  return `${some.length.toLocaleString("en")} of ${count(all.length, noun)}`;
}

/**
 * @param {Store} store
 * @param {number[]} rows
 * @param {number} most
 */
function sample(store, rows, most) {
  const kindOfRow = kindsOf(store.study);
  return kinds.flatMap((kind) => {
    const ofKind = rows.filter((row) => kindOfRow[row] === kind);
    const quota = Math.max(leastOfKind, Math.round((most * ofKind.length) / rows.length));
    return ofKind.filter((_, i) => (i * quota) % ofKind.length < quota);
  });
}

const backdropAlpha = 0.08;
/** Up to so many lines are nearly opaque. More get fainter, so that it shows where they gather. */
const fewLines = 30;
const strongestAlpha = 0.8;
const faintestAlpha = 0.3;
/** In pixels. Lines that are wider than 1 take far longer to paint, so only a few can be. */
const boldWidth = 2.5;

/**
 * @param {Brush} brush
 * @param {Store} store
 * @param {Line[]} lines
 * @param {(row: number) => string} [shadeOf] gives the colour of a complete trial
 */
export function paintLines(brush, store, lines, shadeOf) {
  const { context, colour } = brush;
  const kindOfRow = kindsOf(store.study);
  const selected = lines.filter(({ row }) => store.isSelected(row));
  const alpha = Math.max(faintestAlpha, strongestAlpha * Math.min(1, Math.sqrt(fewLines / selected.length)));
  const canBeBold = selected.filter(({ row }) => kindOfRow[row] === "recommended").length <= fewLines;
  const colours = new Map(kinds.map((kind) => [kind, colour(marks[kind].colour)]));
  context.save();
  for (const { row, points } of lines) {
    const kind = kindOfRow[row] ?? "pending";
    const isSelected = store.isSelected(row);
    const isBold = isSelected && kind === "recommended" && canBeBold;
    context.strokeStyle = (kind === "complete" ? shadeOf?.(row) : null) ?? colours.get(kind) ?? "";
    context.globalAlpha = isBold ? 1 : isSelected ? alpha : backdropAlpha;
    context.lineWidth = isBold ? boldWidth : 1;
    context.setLineDash(marks[kind].dash);
    trace(brush, points);
    context.stroke();
  }
  context.restore();
}

/**
 * Paints a line so that it stands out, in a casing.
 * @param {Brush} brush
 * @param {Store} store
 * @param {Line} line
 */
export function paintHighlight(brush, store, { row, points }) {
  const { context, colour } = brush;
  const mark = marks[kindsOf(store.study)[row] ?? "pending"];
  const layers = [
    { name: "text", width: 2.5 * boldWidth, dash: [] },
    { name: "card", width: 1.5 * boldWidth, dash: [] },
    { name: mark.colour, width: boldWidth, dash: mark.dash },
  ];
  context.save();
  context.lineJoin = "round";
  trace(brush, points);
  for (const { name, width, dash } of layers) {
    context.strokeStyle = colour(name);
    context.lineWidth = width;
    context.setLineDash(dash);
    context.stroke();
  }
  context.restore();
}

/** In pixels: so far outside the canvas, no part of a line shows. */
const margin = 10;

/**
 * Makes a path of the parts of a line that can be seen. A canvas drops a whole path that has a vast coordinate.
 * @param {Brush} brush
 * @param {Pixel[]} points
 */
function trace({ context, height }, points) {
  const within = (/** @type {number} */ y) => Math.min(Math.max(y, -margin), height + margin);
  context.beginPath();
  points.forEach((point, i) => {
    const y = within(point.y);
    if (y === point.y) {
      context.lineTo(point.x, y);
      return;
    }
    for (const neighbour of [points[i - 1], points[i + 1]]) {
      if (neighbour && within(neighbour.y) !== y) context.lineTo(crossing(neighbour, point, y), y);
    }
  });
}

/**
 * The x at which a segment has this y.
 * @param {Pixel} from
 * @param {Pixel} to
 * @param {number} y
 */
function crossing(from, to, y) {
  return from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
}

/** In pixels. It is less than for a dot, as lines leave less room between them. */
const reach = 8;

/**
 * The row of the nearest line within reach. A selected one comes first.
 * @param {Store} store
 * @param {Line[]} lines
 * @param {Pixel} pixel
 */
export function lineAt(store, lines, pixel) {
  const near = lines.map(({ row, points }) => ({ row, gap: distance(points, pixel) })).filter(({ gap }) => gap < reach);
  near.reverse().sort((a, b) => a.gap - b.gap); // of equals, the one on top
  return (near.find(({ row }) => store.isSelected(row)) ?? near[0])?.row ?? null;
}

/**
 * @param {Pixel[]} points
 * @param {Pixel} pixel
 */
function distance(points, { x, y }) {
  let least = Infinity;
  points.forEach((to, i) => {
    const from = points[i - 1];
    if (!from || to.x < x - reach || from.x > x + reach) return;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const along = Math.min(Math.max(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy), 0), 1);
    const gap = Math.hypot(from.x + along * dx - x, from.y + along * dy - y);
    if (gap < least) least = gap;
  });
  return least;
}
