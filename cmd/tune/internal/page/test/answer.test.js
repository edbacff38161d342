// The recommendation and the progress, beside what the commands say.

import assert from "node:assert/strict";
import { browserTest, examples, Project, shared } from "./harness.js";

/** @param {string} text */
const words = (text) => text.trim().split(/\s+/).join(" ");

/**
 * Each line of tune best must stand on the page.
 * @param {import("./harness.js").Tab} tab
 * @param {Project} project
 */
async function assertSaysAsBest(tab, project) {
  const page = words(await tab.text("#best"));
  for (const line of (await project.tune("best")).split("\n"))
    assert.ok(page.includes(words(line)), `${line}\n${page}`);
}

const confirmed = shared(async () => {
  const project = new Project({
    command: ["sh", "-c", "echo loss=$(( ($0 - 7) * ($0 - 7) + 3 ))", "{n}", "--max-token", "{tokens}", "{share}"],
    env: { MODE: "fast" },
    parameters: {
      n: { type: "int", min: 1, max: 9, default: 1 },
      tokens: { type: "int", min: 100, max: 200, default: 100 },
      share: { type: "choice", values: [0.999999, 0.9999999], default: 0.999999 },
    },
    start: [{ n: 7, tokens: 150, share: 0.9999999 }],
    minimize: "loss",
    trials: 6,
    seed: 1,
  });
  await project.tune("run");
  await project.tune("simplify");
  await project.tune("confirm", "7", "-n", "4");
  await project.tune("confirm", "2", "-n", "4");
  return { project, url: await project.report() };
});

browserTest("the page gives the words and the command of tune best", async (open) => {
  const { project, url } = await confirmed();
  const tab = await open(url);
  await assertSaysAsBest(tab, project);
  const text = await tab.text("#best");
  assert.match(text, /What fresh runs have shown\nTrial [27]: Confirmed/);
  assert.match(text, /With the fewest changes/);
  assert.match(text, /--max-token 1[05]0 0\.999999/);
});

browserTest("numbers are rounded as the commands round them", async (open) => {
  for (const loss of [12345678.9, 0.000012345678, 1.23456789e21]) {
    const { project, url } = await examples.imported("parameters: {x: {type: int, min: 1, max: 9}}\nminimize: loss", [
      { x: 1, loss },
    ]);
    await assertSaysAsBest(await open(url), project);
  }
});

const hopeless = shared(() =>
  examples.imported(
    "parameters: {x: {type: int, min: 1, max: 9, default: 1}}\nminimize: loss\nconstraints: [size <= 1]\nnoisy: false",
    [1, 2, 3].map((x) => ({ x, loss: 10 - 2 * x, size: 9 - x })),
  ),
);

browserTest("nothing is recommended while no trial keeps the constraints", async (open) => {
  const tab = await open((await hopeless()).url);
  assert.match(await tab.text("#best h2"), /No trial keeps the constraints/);
  assert.doesNotMatch(await tab.text(), /better than the defaults|on the front/);
  assert.equal(words(await tab.text("#progress .legend")), "breaks a constraint");
});

browserTest("the progress marks every standing, and any trial opens from it", async (open) => {
  const tab = await open((await examples.mixed()).url);
  const legend = await tab.text("#progress .legend");
  for (const label of ["recommended", "failed", "breaks a constraint", "outside", "stopped", "no result", "excluded"]) {
    assert.ok(legend.includes(label), label);
  }
  for (const trial of [2, 31, 9]) {
    await tab.clickDot("#progress", trial);
    assert.match(await tab.text("aside h2"), new RegExp(`Trial ${trial}\\b`));
  }
  await tab.page.select("#progress .picker:last-child select", "the better half");
  await tab.painted();
  assert.match(await tab.text("#progress"), /Out of view: \d+ trials/);
});

const informed = shared(async () => {
  const project = new Project(`
parameters: {x: {type: int, min: 1, max: 40}}
match: {pH: 7}
cost: minutes
from: [earlier.csv]`);
  const rows = Array.from({ length: 8 }, (_, i) => ({ x: 1 + 5 * i, pH: 4 + 0.8 * i, minutes: 10 + i }));
  project.write("earlier.csv", "x,pH\n" + rows.map(({ x, pH }) => `${x + 1},${pH}\n`).join(""));
  await project.import(rows);
  return project.report();
});

browserTest("sources, cost and a value to match are shown", async (open) => {
  const tab = await open(await informed());
  assert.match(words(await tab.text("#best")), /pH, to match 7 7\.2 /);
  assert.match(words(await tab.text("#sources tbody")), /^earlier\.csv 8 (1\.00|0\.9\d) \d+%$/);
  assert.match(await tab.text("#progress"), /Spent: minutes=108\./);
  await tab.page.select("#progress select", "cost");
  const { x, y } = await tab.dot("#progress", 3);
  await tab.page.mouse.move(x, y);
  assert.match(await tab.text("#progress .tip"), /minutes spent: 33$/);
});

const humid = shared(() =>
  examples.imported(
    "parameters:\n  x: {type: int, min: 0, max: 10}\n  lot: {type: choice, values: [a, b], context: true}\nminimize: y",
    [0, 2, 4, 6, 8, 10].flatMap((x) => [
      { x, lot: "a", y: (x - 2) ** 2 },
      { x, lot: "b", y: (x - 8) ** 2 + 50 },
    ]),
  ),
);

browserTest("under a context, each context has its own best setting", async (open) => {
  const text = words(await (await open((await humid()).url)).text("#best"));
  assert.match(text, /With lot=a y, predicted [^W]* x 2 /);
  assert.match(text, /With lot=b y, predicted [^W]* x 8 /);
});
