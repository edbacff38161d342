// Trials as marks in a frame.

/** @import { Brush } from "#canvas" */
/** @import { Frame } from "#frame" */
/** @import { Store } from "#store" */
import { kinds, kindsOf, marks } from "#marks";

/**
 * The coordinates are indexed by row. A row with a NaN has no dot.
 * @typedef {{x: ArrayLike<number>, y: ArrayLike<number>}} Dots
 */

/** @typedef {{row: number, x: number, y: number}} Placed in pixels */

/**
 * Coordinates to fill in: so far, no row has a dot.
 * @param {import("#data").Study} study
 */
export function noDots(study) {
  const x = new Float64Array(study.standings.length).fill(NaN);
  return { x, y: x.slice() };
}

/**
 * The dots that lie in the frame, from left to right.
 * @param {Frame} frame
 * @param {Dots} dots
 * @returns {Placed[]}
 */
export function place(frame, dots) {
  const placed = [];
  for (let row = 0; row < dots.x.length; row++) {
    const x = frame.x.at(dots.x[row] ?? NaN);
    const y = frame.y.at(dots.y[row] ?? NaN);
    if (frame.left <= x && x <= frame.right && frame.top <= y && y <= frame.bottom) placed.push({ row, x, y });
  }
  return placed.sort((a, b) => a.x - b.x);
}

/** Those that are not selected only hint at where they are. */
export const unselectedAlpha = 0.12;
/** Past so many dots, they shrink, so that they hide less of each other. */
const crowd = 500;
/** In pixels: it holds the largest mark. */
const spriteSize = 14;

/**
 * @param {Brush} brush
 * @param {Store} store
 * @param {Placed[]} placed
 */
export function paintDots(brush, store, placed) {
  const kindOfRow = kindsOf(store.study);
  const size = spriteSize * (placed.length > crowd ? 0.65 : 1);
  for (const isSelected of [false, true]) {
    brush.context.globalAlpha = isSelected ? 0.9 : unselectedAlpha;
    for (const kind of kinds) {
      const dots = placed.filter(({ row }) => kindOfRow[row] === kind && store.isSelected(row) === isSelected);
      if (dots.length === 0) continue;
      const picture = sprite(brush, marks[kind], size);
      for (const { x, y } of onePerPixel(dots, brush.width)) {
        brush.context.drawImage(picture, x - size / 2, y - size / 2, size, size);
      }
    }
  }
  brush.context.globalAlpha = 1;
}

/**
 * A second mark at the same pixel would show nothing new.
 * @param {Placed[]} dots
 * @param {number} width
 */
function onePerPixel(dots, width) {
  return new Map(dots.map((dot) => [Math.round(dot.y) * width + Math.round(dot.x), dot])).values();
}

/**
 * Copying a picture is several times quicker than painting a shape.
 * @param {Brush} brush
 * @param {import("#marks").Mark} mark
 * @param {number} size
 */
function sprite(brush, mark, size) {
  const picture = document.createElement("canvas");
  picture.width = picture.height = Math.ceil(size * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  context.scale(picture.width / spriteSize, picture.height / spriteSize);
  context.translate(spriteSize / 2, spriteSize / 2);
  context.fillStyle = context.strokeStyle = brush.colour(mark.colour);
  context.lineWidth = 1.4;
  const shape = new Path2D(mark.path);
  if (mark.filled) context.fill(shape);
  else context.stroke(shape);
  return picture;
}

/** In pixels: about the precision of a finger. */
export const reach = 14;

/**
 * @param {Placed[]} placed
 * @param {number} x
 * @param {number} y
 */
export function nearestTo(placed, x, y) {
  let nearest = null;
  let least = reach;
  for (const dot of placed) {
    const distance = Math.hypot(dot.x - x, dot.y - y);
    if (distance < least) [nearest, least] = [dot, distance];
  }
  return nearest;
}
