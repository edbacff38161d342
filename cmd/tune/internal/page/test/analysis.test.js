// The analysis of each metric, and the blends of a mixture.

/** @import { Tab } from "./harness.js" */
import assert from "node:assert/strict";
import { browserTest, eventually, examples, Project, shared } from "./harness.js";

/**
 * @param {Tab} tab
 * @param {string} metric
 */
async function choose(tab, metric) {
  await tab.page.select("#analysis select", metric);
  await tab.painted();
}

/**
 * @param {Tab} tab
 * @param {string} selector
 */
async function visible(tab, selector) {
  return (await tab.texts(selector)).filter(Boolean);
}

browserTest("each objective and constraint has its analysis", async (open) => {
  const { project, url } = await examples.mixed();
  const tab = await open(url);
  /** @type {{importances: {param: string, total: number}[]}} */
  const status = JSON.parse(await project.tune("status", "--format", "json"));
  assert.deepEqual(
    await tab.texts(".importances .label"),
    status.importances.map(({ param }) => param),
  );
  assert.match(await tab.text("#analysis .notes"), /the recommendation/);
  assert.match(await tab.text(".trust"), /95% intervals hold \d+ of the 27 measurements/);
  await tab.screenshot("analysis", "#analysis");

  await choose(tab, "latency");
  assert.equal(await tab.text(".importances .label"), "depth");
  assert.match(await tab.text(".effect"), /lowest is 1\d\.\d+, at 1\. The highest is 8\d\.\d+, at 8/);
  assert.match(await tab.text(".effects"), /Dashed: at most 68/);
  assert.match(await tab.text(".trust"), /orders the trials well/);
  assert.match(await tab.text(".effects"), /It is inactive in trial 22, so this varies trial/);
  await tab.screenshot("analysis-constraint", "#analysis");
});

browserTest("dots open and select their trials", async (open) => {
  const tab = await open((await examples.plain()).url);
  for (const [chart, trial] of /** @type {const} */ ([
    [".trust", 7],
    [".heat-map", 12],
  ])) {
    const dot = await tab.dot(chart, trial);
    await tab.clickAt(dot);
    const ring = await (await tab.find(`${chart} .cursor.opened`)).boundingBox();
    assert.ok(ring, `no dot of ${chart} is marked as opened`);
    await tab.press("Escape");
  }
  const { x, y } = await tab.dot(".trust", 7);
  await tab.drag({ x: x - 3, y: y - 3 }, { x: x + 3, y: y + 3 });
  await tab.dot(".heat-map", 7);
  await assert.rejects(tab.dot(".heat-map", 12), /no dot/);
});

const longName = "a_name_that_is_long_and_differs_only_at_the_end_";
const choices = Array.from({ length: 20 }, (_, i) => `<b>choice</b> ${"long ".repeat(i === 3 ? 40 : 1)}${i}`);

/** The loss depends most on 20 choices and then on x, and the size on those choices and on a bool. */
const labelled = shared(() => {
  const next = examples.random();
  const idle = Array.from({ length: 9 }, (_, i) => longName + i);
  const range = { type: "float", min: 0, max: 1 };
  const parameters = {
    constructor: { type: "choice", values: choices },
    x: range,
    fast: { type: "bool" },
    ...Object.fromEntries(idle.map((name) => [name, range])),
  };
  const rows = Array.from({ length: 60 }, (_, i) => {
    const [x, fast] = [next(), next() < 0.5];
    const measured = { loss: (i % 20) + 10 * x, size: (i % 20) + (fast ? 8 : 0), fixed: 3 };
    return { constructor: choices[i % 20], x, fast, ...Object.fromEntries(idle.map((n) => [n, next()])), ...measured };
  });
  return examples.imported({ parameters, minimize: "loss", constraints: ["size <= 20", "fixed <= 5"] }, rows);
});

browserTest("labels are whole, and what is left out is said", async (open) => {
  const tab = await open((await labelled()).url, { narrow: true, dark: true });
  assert.deepEqual(await visible(tab, ".effect:first-child .label"), choices);
  assert.deepEqual(await visible(tab, ".heat-map .label"), ["constructor", ...choices]);
  assert.match(await tab.text(".effects"), /the 6 most important of 12/);
  assert.equal((await visible(tab, ".effect h4")).length, 6);
  await tab.screenshot("analysis-labels", ".importances");
  await tab.click(".effects button");
  assert.ok((await visible(tab, ".effect h4")).includes(`${longName}8`));
  assert.equal(await tab.overflow(), 0);

  await choose(tab, "size");
  assert.deepEqual(await visible(tab, ".heat-map tbody th"), choices);
  assert.equal(await tab.overflow(), 0);
  assert.match(await tab.text(".heat-map"), /10 to 15/); // an estimate of almost 0 makes no log scale
  await tab.screenshot("analysis-table", ".heat-map");
  await choose(tab, "fixed");
  assert.match(await tab.text("#analysis"), /All 60 results have the same fixed, 3,/);
  assert.deepEqual(await visible(tab, "#analysis h3"), []);
});

browserTest("too few results are said to be that", async (open) => {
  const project = new Project({ parameters: { x: { type: "float", min: 0, max: 1 } }, minimize: "loss" });
  await project.tune("ask");
  assert.match(await (await open(await project.report())).text("#analysis"), /No trial has a complete result/);
  await project.import([{ x: 0.5, loss: 1 }]);
  const tab = await open(await project.report());
  assert.match(await tab.text("#analysis"), /too few results to analyze loss/);
  assert.equal(await tab.text("#mixture"), "");
});

const blends = shared(() => {
  const next = examples.random();
  const share = { type: "float", min: 0, max: 100 };
  const rows = Array.from({ length: 24 }, () => {
    const [resin, filler] = [Math.round(60 * next()), Math.round(40 * next())];
    return { resin, filler, solvent: 100 - resin - filler, strength: 90 - (resin - 40) ** 2 / 50 - filler / 2 };
  });
  const parameters = { resin: share, filler: share, solvent: share };
  return examples.imported({ parameters, rules: ["resin + filler + solvent == 100"], maximize: "strength" }, rows);
});

browserTest("a mixture shows its best blends", async (open) => {
  const { rows, url } = await blends();
  const tab = await open(url);
  const ranked = [...rows].sort((a, b) => Number(b.strength) - Number(a.strength));
  const trials = ranked.map((row) => rows.indexOf(row) + 1);
  const titles = trials.map((trial) => `Trial ${trial}`);
  assert.deepEqual(await tab.texts("#mixture .trial"), titles.slice(0, 10));
  assert.match(await tab.text("#mixture"), /The best 10 of 24 results/);
  assert.ok((await tab.text("#mixture li")).includes(`resin ${ranked[0]?.resin}, filler ${ranked[0]?.filler}`));
  assert.match(await tab.text("#analysis .notes"), /the other shares give way/);
  assert.match(await tab.text(".heat-map"), /no setting where it is blank/);

  const { x, y } = await tab.dot(".heat-map", trials[1] ?? 0);
  await tab.drag({ x: x - 3, y: y - 3 }, { x: x + 3, y: y + 3 });
  assert.deepEqual(await tab.texts("#mixture .selected .trial"), [titles[1]]);
  await tab.screenshot("mixture", "#mixture");
  await tab.screenshot("mixture-analysis", "#analysis");
  await tab.click("#mixture > button");
  assert.deepEqual(await tab.texts("#mixture .trial"), titles.slice(0, 20));
  await tab.click("#mixture .selected button");
  await tab.pixel(".heat-map .cursor.opened");
});

browserTest("what a rule forbids is blank, and choices stay through an update", async (open) => {
  const range = { type: "float", min: 0, max: 1 };
  const next = examples.random();
  const rows = Array.from({ length: 12 }, () => {
    const [a, b] = [next(), 0.3 * next()];
    return { a, b, gain: 5 + 2 * a + 3 * b, acid: 5 + 4 * a + b };
  });
  const project = new Project({
    parameters: { a: range, b: range },
    rules: ["a * b <= 0.3"],
    maximize: "gain",
    constraints: ["acid <= 1000"],
  });
  await project.import(rows);
  const tab = await open((await project.serve()).url);
  await choose(tab, "acid");
  await tab.click(".effects input");
  assert.match(await tab.text(".effects"), /no setting where it is blank\. Off the scale: at most 1000/);
  assert.match(await tab.text(".heat-map"), /no setting where it is blank/);

  await project.import([{ a: 1, b: 0.3, gain: 7.9, acid: 9.3 }]);
  await eventually(async () => assert.match(await tab.text("#analysis .notes"), /trial 13, the recommendation/));
  assert.match(await tab.text(".heat-map"), /estimate of acid/);
  await tab.find(".effects input:focus:not(:checked)");
});
