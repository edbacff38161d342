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

let isPainting = false;
/** Half a frame. */
const spareMilliseconds = 8;

/** Paints those in view for the next frame, and then a few of the others after each frame, so none delays an answer. */
async function paintWaiting() {
  isPainting = true;
  try {
    while (waiting.size > 0) {
      await new Promise(requestAnimationFrame);
      for (const canvas of [...waiting].filter((one) => one.isInView())) canvas.paintNow();
      await new Promise((resolve) => setTimeout(resolve));
      const deadline = performance.now() + spareMilliseconds;
      for (const canvas of waiting) if (performance.now() < deadline) canvas.paintNow();
    }
  } finally {
    isPainting = false;
  }
}

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export class Canvas {
  element = element("canvas");
  #paint;
  #painted = { width: 0, height: 0 };

  /** @param {(brush: Brush) => void} paint */
  constructor(paint) {
    this.#paint = paint;
    new ResizeObserver(() => this.#resized()).observe(this.element);
    darkScheme.addEventListener("change", () => this.repaint());
  }

  repaint() {
    waiting.add(this);
    this.element.ariaBusy = "true";
    if (!isPainting) void paintWaiting();
  }

  isInView() {
    const { top, bottom } = this.element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  /** An observer also reports the first size, at which it may be painted already. */
  #resized() {
    const { width, height } = this.#painted;
    if (width !== this.element.clientWidth || height !== this.element.clientHeight) this.repaint();
  }

  paintNow() {
    waiting.delete(this);
    this.element.ariaBusy = null;
    const { clientWidth: width, clientHeight: height } = this.element;
    this.#painted = { width, height };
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
