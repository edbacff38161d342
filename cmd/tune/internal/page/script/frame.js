// The grid and the labels of two axes.

/** @import { Brush } from "#canvas" */
/** @import { Axis, Scale } from "#scale" */
import { scaleOf, ticksOf } from "#scale";

/** @typedef {Brush & {x: Scale, y: Scale, left: number, right: number, top: number, bottom: number}} Frame */

// In pixels. The padding keeps the marks at the ends of an axis whole.
const padding = 10;
const labelGap = 6;
const labelHeight = 20;
const labelHalo = 3;
const noneHeight = 26;
const pixelsPerTick = { x: 80, y: 45 };

/**
 * Paints the axes, and clips what follows to the area between them.
 * @param {Brush} brush
 * @param {Axis} xAxis
 * @param {Axis} yAxis
 * @returns {Frame}
 */
export function paintFrame(brush, xAxis, yAxis) {
  const { context, width, height, colour } = brush;
  const yTicks = ticksOf(yAxis, Math.max(2, Math.floor(height / pixelsPerTick.y)));
  if (yAxis.withNone) yTicks.push({ value: NaN, label: "none" });
  const left = Math.max(0, ...yTicks.map(({ label }) => context.measureText(label).width)) + labelGap;
  const bottom = height - labelHeight;
  const x = scaleOf(xAxis, left + padding, width - padding);
  const y = uprightScale(yAxis, bottom - padding);

  context.strokeStyle = colour("line");
  context.fillStyle = colour("muted");
  context.textBaseline = "middle";
  context.textAlign = "right";
  context.beginPath();
  for (const { value, label } of yTicks) {
    context.moveTo(left, y.at(value));
    context.lineTo(width, y.at(value));
    context.fillText(label, left - labelGap, y.at(value));
  }
  context.textAlign = "left";
  let free = 0; // a label that would overlap the last is left out
  for (const { value, label } of ticksOf(xAxis, Math.max(2, Math.floor(width / pixelsPerTick.x)))) {
    context.moveTo(x.at(value), 0);
    context.lineTo(x.at(value), bottom);
    const labelWidth = context.measureText(label).width;
    const start = Math.min(Math.max(x.at(value) - labelWidth / 2, 0), width - labelWidth);
    if (start < free) continue;
    context.fillText(label, start, bottom + labelHeight / 2);
    free = start + labelWidth + labelGap;
  }
  context.stroke();

  context.beginPath();
  context.rect(left, 0, width - left, bottom);
  context.clip();
  return { ...brush, x, y, left, right: width, top: 0, bottom };
}

/**
 * @param {Axis} axis
 * @param {number} lowest the pixel
 * @returns {Scale}
 */
function uprightScale(axis, lowest) {
  if (!axis.withNone) return scaleOf(axis, lowest, padding);
  const values = scaleOf(axis, lowest - noneHeight, padding);
  return {
    ...values,
    at(value) {
      if (Number.isNaN(value)) return lowest;
      return value < axis.low ? NaN : values.at(value); // what is out of view must not look like none
    },
  };
}

/**
 * @param {Frame} frame
 * @param {Iterable<[number, number]>} points as values
 * @param {{colour: string, width?: number, dash?: number[], alpha?: number}} look
 */
export function paintLine({ context, x, y, colour }, points, look) {
  context.save();
  context.strokeStyle = colour(look.colour);
  context.lineWidth = look.width ?? 1.5;
  context.globalAlpha = look.alpha ?? 1;
  context.setLineDash(look.dash ?? []);
  context.beginPath();
  for (const [across, up] of points) context.lineTo(x.at(across), y.at(up));
  context.stroke();
  context.restore();
}

/**
 * A dashed line across the frame at one value of an axis, with its meaning.
 * @typedef {{axis: "x" | "y", value: number, label: string}} Guide
 */

/**
 * @param {Frame} frame
 * @param {Guide} guide
 */
export function paintGuide({ context, x, y, colour, left, right, top, bottom }, { axis, value, label }) {
  const [fromX, fromY, toX, toY] =
    axis === "x" ? [x.at(value), top, x.at(value), bottom] : [left, y.at(value), right, y.at(value)];
  context.save();
  context.strokeStyle = context.fillStyle = colour("text");
  context.setLineDash([5, 4]);
  context.beginPath();
  context.moveTo(fromX, fromY);
  context.lineTo(toX, toY);
  context.stroke();
  const labelWidth = context.measureText(label).width + labelGap;
  const above = fromY - labelHeight / 2;
  const labelX = axis === "x" && fromX + labelWidth < right ? fromX + labelGap : toX - labelWidth;
  const labelY = above > labelGap ? above : fromY + labelHeight / 2;
  context.setLineDash([]);
  context.strokeStyle = colour("card");
  context.lineWidth = labelHalo;
  context.strokeText(label, labelX, labelY);
  context.fillText(label, labelX, labelY);
  context.restore();
}
