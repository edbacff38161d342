// The learning curves.

/** @import { Tab } from "./harness.js" */
import assert from "node:assert/strict";
import { browserTest, examples, Project, shared } from "./harness.js";

const area = "#curves .area";

/**
 * How far the dot of one trial lies above that of another, as a share of the plot's height.
 * @param {Tab} tab
 * @param {number} upper
 * @param {number} lower
 */
async function rise(tab, upper, lower) {
  const height = (await tab.pixel(area, 0, 1)).y - (await tab.pixel(area, 0, 0)).y;
  return ((await tab.dot("#curves", lower)).y - (await tab.dot("#curves", upper)).y) / height;
}

browserTest("wild first values do not flatten the curves, and can be shown", async (open) => {
  const tab = await open((await examples.trained()).url);
  assert.ok((await rise(tab, 8, 1)) > 0.3);
  assert.match(await tab.text("#curves"), /leaves out 8 values/);

  await tab.click("#curves input");
  assert.doesNotMatch(await tab.text("#curves"), /leaves out/);
  assert.equal(await tab.text("#curves .y-title"), "loss (log scale)");
  assert.ok((await rise(tab, 8, 1)) < 0.15);

  await tab.page.select("#curves select", "accuracy");
  await tab.painted();
  assert.equal(await tab.text("#curves .y-title"), "accuracy");
  assert.ok((await rise(tab, 1, 8)) > 0.3);
});

browserTest("a curve opens its trial by a click or by keys, and a drag selects", async (open) => {
  const tab = await open((await examples.trained()).url);
  const end = await tab.dot("#curves", 5);
  const before = await tab.picture("#curves canvas");
  await tab.clickAt({ x: end.x - 60, y: end.y - 1 });
  assert.equal(await tab.text("#trial-title"), "Trial 5");
  await tab.press("Escape", "Home", "ArrowRight", "Enter");
  assert.equal(await tab.text("#trial-title"), "Trial 2");
  await tab.press("Escape");

  const [upper, lower] = [await tab.dot("#curves", 8), await tab.dot("#curves", 6)];
  await tab.drag({ x: upper.x - 30, y: upper.y - 5 }, { x: lower.x + 5, y: lower.y + 5 });
  assert.match(await tab.text("#selection"), /^3 of 8 trials/);
  assert.notEqual(await tab.picture("#curves canvas"), before);
});

/** Of 12 long curves, that of trial 3 rises to 1e308, and that of trial 4 breaks a constraint. */
const diverged = shared(async () => {
  const project = new Project({
    command: "awk -v n={n} -f train.awk",
    parameters: { n: { type: "int", min: 1, max: 12 } },
    start: Array.from({ length: 12 }, (_, i) => ({ n: i + 1 })),
    minimize: "loss",
    constraints: ["size <= 1"],
    trials: 12,
  });
  project.write(
    "train.awk",
    `BEGIN {
      for (i = 1; i <= 30; i++) print "loss=" (n == 3 && i > 20 ? "1e308" : n / 10 + 1 / i - 1)
      print "size=" (n == 4 ? 2 : 0)
    }`,
  );
  await project.tune("run");
  return project.report();
});

browserTest("a curve that diverges leaves the plot, and is not drawn at its edge", async (open) => {
  const tab = await open(await diverged());
  assert.ok((await rise(tab, 12, 1)) > 0.3);
  assert.match(await tab.text("#curves"), /Out of view: 1 trial[^]*leaves out 10 values/);
  assert.deepEqual(await tab.texts("#curves .legend span"), ["recommended", "complete", "breaks a constraint"]);
  await tab.click("#curves input");
  assert.ok((await rise(tab, 3, 1)) > 0.8);
});

browserTest("a study without curves has no such view", async (open) => {
  const tab = await open((await examples.plain()).url);
  assert.equal(await tab.text("#curves"), "");
});
