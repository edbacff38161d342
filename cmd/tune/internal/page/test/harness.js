// Runs a test in each browser. An error in the page, or a request to anywhere but its server, fails the test.
//
//     browserTest("a dot opens its trial", async (open) => {
//       const tab = await open((await examples.plain()).url, { dark: true, narrow: true });
//       await tab.clickDot("#progress", 3);
//     });
//
// TUNE_TEST_BROWSERS=chromium runs only that browser, and TUNE_TEST_BINARY names a tune that is built already.

/** @import { Browser } from "puppeteer-core" */
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { after, test } from "node:test";
import { browserNames, launch, programOf } from "./browsers.js";
import { stopServers } from "./project.js";
import { Tab } from "./tab.js";

export * as examples from "./examples.js";
export { Project, shared } from "./project.js";
export { eventually, Tab } from "./tab.js";

/** @typedef {{dark?: boolean, narrow?: boolean}} Look */
/** @typedef {(url: string, look?: Look) => Promise<Tab>} Open */

const desktop = { width: 1280, height: 900 };
const phone = { width: 390, height: 844 };

/** Starting a browser costs more than most tests, so they share it. */
const running = /** @type {Map<string, Promise<Browser>>} */ (new Map());

after(() => Promise.all([...running.values()].map(async (browser) => (await browser).close())));

/**
 * @param {string} name
 * @param {Look} look
 */
async function newTab(name, { dark = false, narrow = false }) {
  const key = name === "firefox" && dark ? "dark firefox" : name;
  const browser = running.get(key) ?? launch(name, dark);
  running.set(key, browser);
  const page = await (await browser).newPage();
  await page.setViewport(narrow ? phone : desktop);
  if (name === "chromium") {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }]);
  }
  return new Tab(page, name);
}

/**
 * Only the tab that was opened last is in front, and gets painted.
 * @param {string} title
 * @param {(open: Open, context: import("node:test").TestContext) => Promise<void>} body
 */
export function browserTest(title, body) {
  for (const name of browserNames) {
    const skip = !programOf(name) && !process.env.TUNE_TEST_ALL && `${name} is not on the PATH`;
    const skipLog = process.env.TUNE_TEST_SKIPS; // which .ci/test sums up
    if (skip && skipLog) appendFileSync(skipLog, `tests that need ${name}\n`);
    test(`${title} (${name})`, { skip }, async (context) => {
      const tabs = /** @type {Tab[]} */ ([]);
      const problems = () => tabs.flatMap((tab) => tab.problems());
      /** @type {Open} */
      const open = async (url, look = {}) => {
        const tab = await newTab(name, look);
        tabs.push(tab);
        await tab.visit(url);
        return tab;
      };
      try {
        await body(open, context);
        assert.deepEqual(problems(), []);
      } finally {
        for (const problem of problems()) context.diagnostic(problem);
        for (const tab of tabs) await tab.page.close();
        await stopServers();
      }
    });
  }
}
