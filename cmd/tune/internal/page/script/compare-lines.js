// A line for each compared study. It has a dash and a letter too, so colour is never the only sign.

/** @import { Frame } from "#frame" */
import { element, picture } from "#dom";
import { paintLine } from "#frame";

/** @typedef {[x: number, y: number][]} Points */

// Their numbers have no common factor, so a pair comes again only after 30 studies.
const colours = ["accent", "gold", "green", "violet", "red"];
const dashes = [[], [8, 4], [2, 3], [10, 3, 2, 3], [4, 4], [14, 4]];

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** In pixels. */
const lineWidth = 2;
const letterRadius = 9;

/**
 * A to Z, and then AA, AB and so on.
 * @param {number} index
 * @returns {string}
 */
export function letterOf(index) {
  const rounds = Math.floor(index / alphabet.length);
  return (rounds > 0 ? letterOf(rounds - 1) : "") + alphabet.charAt(index % alphabet.length);
}

/** @param {number} index */
function lookOf(index) {
  return { colour: colours[index % colours.length] ?? "", dash: dashes[index % dashes.length] ?? [], width: lineWidth };
}

/**
 * Each line ends in its letter. Where lines end together, the letters stand side by side.
 * @param {Frame} frame
 * @param {Points[]} lines
 */
export function paintLines(frame, lines) {
  lines.forEach((points, i) => paintLine(frame, points, lookOf(i)));
  const taken = /** @type {{x: number, y: number}[]} */ ([]);
  const spacing = 2 * letterRadius;
  lines.forEach((points, i) => {
    const end = points.at(-1);
    if (!end) return;
    const spot = { x: frame.x.at(end[0]), y: frame.y.at(end[1]) };
    const step = spot.x > (frame.left + frame.right) / 2 ? -spacing : spacing;
    while (taken.some(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < spacing)) spot.x += step;
    taken.push(spot);
    paintLetter(frame, i, spot);
  });
}

/**
 * @param {Frame} frame
 * @param {number} index
 * @param {{x: number, y: number}} spot
 */
function paintLetter({ context, colour }, index, { x, y }) {
  context.save();
  context.fillStyle = colour(lookOf(index).colour);
  context.beginPath();
  context.arc(x, y, letterRadius, 0, 2 * Math.PI);
  context.fill();
  context.fillStyle = colour("card");
  context.textAlign = "center";
  context.fillText(letterOf(index), x, y);
  context.restore();
}

/**
 * A piece of a study's line, with its letter and name.
 * @param {number} index
 * @param {string} name
 */
export function lineKey(index, name) {
  const { colour, dash } = lookOf(index);
  const style = `stroke: var(--${colour}); stroke-dasharray: ${dash.join(" ") || "none"}`;
  return element("span", {}, picture({ class: "icon line" }, "M0 7H36", style), `${letterOf(index)}: ${name}`);
}
