// A canvas that follows its element's size and the colour scheme, and is painted without blocking the reader.

import { element } from "#dom";

/**
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} context in CSS pixels
 * @property {number} width
 * @property {number} height
 * @property {(name: string) => string} colour gives a variable of the style
 */

/** Those that wait to be painted. */
const waiting = /** @type {Set<Canvas>} */ (new Set());

/** Paints those in view at once, and then the others, one for each turn of the event loop. */
function paintWaiting() {
  const inView = [...waiting].filter((canvas) => canvas.isInView());
  for (const canvas of inView.length > 0 ? inView : [...waiting].slice(0, 1)) {
    waiting.delete(canvas);
    canvas.element.ariaBusy = null;
    canvas.paintNow();
  }
  if (waiting.size > 0) setTimeout(paintWaiting);
}

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export class Canvas {
  element = element("canvas");
  #paint;

  /** @param {(brush: Brush) => void} paint */
  constructor(paint) {
    this.#paint = paint;
    new ResizeObserver(() => this.repaint()).observe(this.element);
    darkScheme.addEventListener("change", () => this.repaint());
  }

  repaint() {
    if (waiting.size === 0) setTimeout(paintWaiting);
    waiting.add(this);
    this.element.ariaBusy = "true";
  }

  isInView() {
    const { top, bottom } = this.element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  paintNow() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const context = this.element.getContext("2d");
    if (!context || width === 0) return; // it is hidden
    this.element.width = width * devicePixelRatio;
    this.element.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(this.element);
    context.font = `${style.fontSize} ${style.fontFamily}`;
    this.#paint({ context, width, height, colour: (name) => style.getPropertyValue(`--${name}`) });
  }
}
