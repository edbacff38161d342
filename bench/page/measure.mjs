// Measures how soon the report of a large study opens, and answers a filter and a brush, in each browser.
//
// usage: node bench/page/measure.mjs [TRIALS [PARAMETERS]], after npm ci in cmd/tune/internal/page

import { statSync } from "node:fs";
import { browserNames, launch } from "../../cmd/tune/internal/page/test/browsers.js";
import { imported, random } from "../../cmd/tune/internal/page/test/examples.js";
import { Tab } from "../../cmd/tune/internal/page/test/tab.js";

const [trials = 10_000, parameters = 40] = process.argv.slice(2).map(Number);
const repeats = 7;

/** The parameters are of these kinds in turn. Each draws a value from a number between 0 and 1. */
const kinds = /** @type {{spec: object, draw: (share: number) => number | string}[]} */ ([
  { spec: { type: "float", min: 0, max: 1 }, draw: (share) => share },
  { spec: { type: "float", min: 1e-5, max: 1, log: true }, draw: (share) => 1e-5 ** share },
  { spec: { type: "int", min: 0, max: 99 }, draw: (share) => Math.floor(100 * share) },
  { spec: { type: "choice", values: ["v0", "v1", "v2", "v3"] }, draw: (share) => `v${Math.floor(4 * share)}` },
]);

function largeStudy() {
  const next = random();
  const columns = Array.from({ length: parameters }, (_, i) => ({ name: `p${i}`, ...kinds[i % kinds.length] }));
  const rows = Array.from({ length: trials }, () => {
    const shares = columns.map(next);
    const loss = shares.reduce((sum, share, i) => sum + (share - 0.3) ** 2 / (i + 1), 0);
    return { ...Object.fromEntries(columns.map(({ name, draw }, i) => [name, draw?.(shares[i] ?? 0)])), loss };
  });
  const space = Object.fromEntries(columns.map(({ name, spec }) => [name, spec]));
  return imported({ parameters: space, minimize: "loss" }, rows);
}

/** @typedef {{inView: number, all: number}} Timing milliseconds until what is in view is painted, and until all is */

/**
 * Runs in the page. It times the opening, and then each key or drag that changes the selection.
 * It leaves each timing in an attribute of the root.
 */
function installStopwatch() {
  // This timer is set before the page's own in that frame, so it comes before what is painted out of view.
  const afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const busy = () => [...document.querySelectorAll("canvas[aria-busy]")].map((one) => one.getBoundingClientRect());
  const selection = () => document.querySelector("#selection")?.textContent;

  /**
   * @param {number} start
   * @param {() => boolean} hasAnswered
   */
  async function time(start, hasAnswered) {
    /** @param {() => boolean} isDone */
    const shownAfter = async (isDone) => {
      do await afterFrame();
      while (!isDone());
      return performance.now() - start;
    };
    const inView = await shownAfter(
      () => hasAnswered() && busy().every((box) => box.bottom <= 0 || box.top >= innerHeight),
    );
    const all = busy().length > 0 ? await shownAfter(() => busy().length === 0) : inView;
    document.documentElement.dataset.timing = JSON.stringify({ inView, all });
  }

  void time(0, () => document.querySelector("main") !== null);
  for (const type of ["keydown", "pointerup"]) {
    const start = (/** @type {Event} */ event) => {
      const before = selection();
      if (!document.documentElement.dataset.timing) void time(event.timeStamp, () => selection() !== before);
    };
    addEventListener(type, start, { capture: true });
  }
}

/** @param {Tab} tab */
async function timingOf(tab) {
  await tab.page.waitForFunction(() => document.documentElement.dataset.timing, { polling: 100 });
  return /** @type {Timing} */ (
    JSON.parse(await tab.page.evaluate(() => document.documentElement.dataset.timing ?? ""))
  );
}

/**
 * @param {Tab} tab
 * @param {() => Promise<void>} action
 */
async function timed(tab, action) {
  await tab.page.evaluate(() => delete document.documentElement.dataset.timing);
  await action();
  return timingOf(tab);
}

/**
 * Opens the report in a new tab, and uses it once.
 * @param {import("puppeteer-core").Browser} browser
 * @param {string} name
 * @param {string} url
 */
async function visit(browser, name, url) {
  const tab = new Tab(await browser.newPage(), name);
  await tab.page.setViewport({ width: 1280, height: 900 });
  await tab.page.evaluateOnNewDocument(installStopwatch);
  await tab.page.goto(url);
  const opening = await timingOf(tab);

  await tab.type("#trials input", "p0 < 0.");
  const filter = await timed(tab, () => tab.page.keyboard.press("5"));
  await tab.type("#trials input", "");

  const strip = '#parallel [data-name="loss"] .strip';
  const [from, to] = [await tab.pixel(strip, 0.5, 0.3), await tab.pixel(strip, 0.5, 0.7)];
  const brush = await timed(tab, () => tab.drag(from, to));
  await tab.page.close();
  return { opening, filter, brush };
}

/** @param {number[]} times */
function summary(times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `${sorted[Math.floor(sorted.length / 2)]} (${sorted[0]} to ${sorted.at(-1)})`;
}

const { url } = await largeStudy();
const megabytes = (statSync(new URL(url)).size / 1e6).toFixed(1);
console.log(`${trials} trials of ${parameters} parameters, in ${megabytes} MB.`);
console.log(`Milliseconds: the median of ${repeats} visits, and their range.\n`);
console.log("| Browser | Action | Until what is in view is painted | Until all is |\n|---|---|---|---|");
for (const name of browserNames) {
  const browser = await launch(name);
  try {
    const visits = [];
    for (let i = 0; i < repeats; i++) visits.push(await visit(browser, name, url));
    for (const action of /** @type {const} */ (["opening", "filter", "brush"])) {
      const timings = visits.map((one) => one[action]);
      const [inView, all] = [timings.map((one) => one.inView), timings.map((one) => one.all)];
      console.log(`| ${await browser.version()} | ${action} | ${summary(inView)} | ${summary(all)} |`);
    }
  } finally {
    await browser.close();
  }
}
