// An open page, and what a person does with it.

/** @import { Page } from "puppeteer-core" */
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { outFolder } from "./project.js";

/** @typedef {{x: number, y: number}} Pixel of the window */

/** In milliseconds. Only a test that fails waits so long. */
const patience = 30_000;
const retryMilliseconds = 50;

/**
 * Repeats a check until it throws no more.
 * @template T
 * @param {() => Promise<T>} check
 */
export async function eventually(check) {
  const deadline = Date.now() + patience;
  while (Date.now() < deadline) {
    try {
      return await check();
    } catch {
      await sleep(retryMilliseconds);
    }
  }
  return check();
}

/** Selectors are Puppeteer's: CSS, and except for text and texts also such as `button::-p-text(Copy)`. */
export class Tab {
  #problems = /** @type {string[]} */ ([]);
  #allowed = /** @type {RegExp[]} */ ([]);

  /**
   * @param {Page} page
   * @param {string} browser its name
   */
  constructor(page, browser) {
    this.page = page;
    this.browser = browser;
  }

  /**
   * Loads a report, and from then on notes all that it does wrong.
   * @param {string} url
   */
  async visit(url) {
    const ownPrefix = url.startsWith("file:") ? url : new URL("/", url).href;
    this.page.on("pageerror", (error) => this.#problems.push(`page error: ${String(error)}`));
    this.page.on("console", (message) => {
      if (message.type() === "error") this.#problems.push(`console error: ${message.text()}`);
    });
    this.page.on("request", (request) => {
      const isOwn = [ownPrefix, "data:", "blob:"].some((prefix) => request.url().startsWith(prefix));
      if (!isOwn) this.#problems.push(`request to ${request.url()}`);
    });
    await this.page.evaluateOnNewDocument(() => {
      addEventListener("securitypolicyviolation", (event) => {
        console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`);
      });
    });
    await this.page.goto(url);
    await eventually(async () => this.#problems.length > 0 || (await this.find("main")));
    assert.deepEqual(this.problems(), []);
    await this.painted();
  }

  /**
   * Lets errors pass that the test causes, such as those of requests to a server that it has stopped.
   * @param {RegExp} pattern
   */
  allow(pattern) {
    this.#allowed.push(pattern);
  }

  problems() {
    return this.#problems.filter((problem) => !this.#allowed.some((pattern) => pattern.test(problem)));
  }

  /** Waits until no canvas is still to be painted. */
  async painted() {
    await this.page.evaluate(async () => {
      // Observers report after a frame, so the second frame shows what they have asked for.
      const frame = () => new Promise(requestAnimationFrame);
      await frame();
      do await frame();
      while (document.querySelector("canvas[aria-busy]"));
    });
  }

  /** @param {string} selector */
  async find(selector) {
    const found = await this.page.$(selector);
    assert.ok(found, `nothing matches ${selector}`);
    return found;
  }

  /**
   * What can be read in the first match. It is "" if that is hidden.
   * @param {string} selector
   */
  async text(selector = "body") {
    const [first] = await this.texts(selector);
    assert.ok(first !== undefined, `nothing matches ${selector}`);
    return first;
  }

  /** @param {string} selector */
  texts(selector) {
    // $$eval would fetch a handle for each match, which takes Firefox several milliseconds.
    return this.page.evaluate((selector) => {
      const all = [...document.querySelectorAll(selector)];
      return all.map((one) => (one instanceof HTMLElement && one.checkVisibility() ? one.innerText : ""));
    }, selector);
  }

  /** @param {string} selector */
  async click(selector) {
    await this.clickAt(await this.pixel(selector));
  }

  /** @param {Pixel} pixel */
  async clickAt({ x, y }) {
    await this.page.mouse.click(x, y);
    await this.painted();
  }

  /** @param {import("puppeteer-core").KeyInput[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.painted();
  }

  /**
   * Types over what a field holds.
   * @param {string} selector
   * @param {string} text
   */
  async type(selector, text) {
    await (await this.find(selector)).focus();
    await this.page.keyboard.down("Control");
    await this.page.keyboard.press("a");
    await this.page.keyboard.up("Control");
    await this.page.keyboard.press("Backspace");
    await this.page.keyboard.type(text);
    await this.painted();
  }

  /**
   * Scrolls to an element, and gives the pixel at these shares of its width and height, from its top left corner.
   * @param {string} selector
   * @returns {Promise<Pixel>}
   */
  async pixel(selector, across = 0.5, down = 0.5) {
    const found = await this.find(selector);
    await found.evaluate((one) => one.scrollIntoView({ block: "center", inline: "nearest" }));
    await this.painted();
    const box = await found.boundingBox();
    assert.ok(box, `${selector} is hidden`);
    return { x: box.x + across * box.width, y: box.y + down * box.height };
  }

  /**
   * @param {Pixel} from
   * @param {Pixel} to
   */
  async drag(from, to) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 2 });
    await this.page.mouse.up();
    await this.painted();
  }

  /**
   * Scrolls to a plot, and gives the pixel of a trial's dot, which must be selected if any are.
   * @param {string} selector of a plot, or of what holds it
   * @param {number} trial its number
   * @returns {Promise<Pixel>}
   */
  async dot(selector, trial) {
    await this.pixel(`${selector} .area`);
    const pixel = await (await this.find(`${selector} .area`)).evaluate(walkTo, trial);
    assert.ok(pixel, `${selector} has no dot for trial ${trial}`);
    return pixel;
  }

  /**
   * @param {string} selector
   * @param {number} trial
   */
  async clickDot(selector, trial) {
    await this.clickAt(await this.dot(selector, trial));
  }

  /**
   * Writes test/out/NAME-BROWSER.png.
   * @param {string} name
   * @param {string} [selector] by default the whole page
   */
  async screenshot(name, selector) {
    mkdirSync(outFolder, { recursive: true });
    const path = join(outFolder, `${name}-${this.browser}.png`);
    if (selector) await this.pixel(selector);
    await (selector
      ? (await this.find(selector)).screenshot({ path })
      : this.page.screenshot({ path, fullPage: true }));
  }

  /**
   * Scrolls to a canvas, and gives what it shows, to compare.
   * @param {string} selector
   */
  async picture(selector) {
    await this.pixel(selector);
    return (await this.find(selector)).evaluate((one) => /** @type {HTMLCanvasElement} */ (one).toDataURL());
  }

  /** By how many pixels the page is wider than the window. */
  overflow() {
    return this.page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  }
}

/**
 * Runs in the page. It moves a plot's cursor from dot to dot, until the tip names the trial.
 * @param {Element} area
 * @param {number} trial
 */
function walkTo(area, trial) {
  const tip = () => area.querySelector(".tip")?.textContent ?? "";
  const press = (/** @type {string} */ key) => area.dispatchEvent(new KeyboardEvent("keydown", { key }));
  press("Home");
  for (let before = ""; !tip().startsWith(`Trial ${trial},`); press("ArrowRight")) {
    if (tip() === before) return null;
    before = tip();
  }
  const box = area.querySelector(".cursor:not(.opened)")?.getBoundingClientRect();
  area.dispatchEvent(new Event("blur"));
  return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : null;
}
