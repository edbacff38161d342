// Choosing a trial from a front.

import assert from "node:assert/strict";
import { browserTest, examples, shared } from "./harness.js";

const frontSize = 106;

/** All but the last of its trials lie on a plane, and so on the front. Eight cost far more than the rest. */
const threeWays = shared(() => {
  const next = examples.random();
  const rows = Array.from({ length: frontSize }, (_, i) => {
    const [cost, error] = [i < 8 ? 50 + 30 * i : 10 + 10 * next(), next()];
    return { x: i, cost, error, speed: cost + 100 * error };
  });
  const config = "command: serve --x {x}\nparameters: {x: {type: int, min: 0, max: 200}}\nnoisy: false\n";
  const beaten = { x: 200, cost: 30, error: 1, speed: 0 };
  return examples.imported(`${config}minimize: [cost, error]\nmaximize: speed`, [...rows, beaten]);
});

/** @param {import("./harness.js").Tab} tab */
async function listed(tab) {
  return (await tab.texts("#front tbody td:first-child")).map(Number).sort((a, b) => a - b);
}

browserTest("the whole front is listed, as by tune best", async (open) => {
  const { project, url } = await threeWays();
  const lines = (await project.tune("best", "--format", "csv")).trim().split("\n").slice(1);
  const numbers = lines.map((line) => parseInt(line)).sort((a, b) => a - b);
  assert.equal(numbers.length, frontSize);
  assert.deepEqual(await listed(await open(url)), numbers);
});

browserTest("far points of the front are drawn where they are", async (open) => {
  const tab = await open((await threeWays()).url);
  const [at50, at140, at260] = [
    await tab.dot("#tradeoff", 1),
    await tab.dot("#tradeoff", 4),
    await tab.dot("#tradeoff", 8),
  ];
  const share = (at140.x - at50.x) / (at260.x - at50.x);
  assert.ok(Math.abs(share - 90 / 210) < 0.01, String(share));
});

browserTest("axes and bounds lead to a setting and its command", async (open) => {
  const { rows, url } = await threeWays();
  const tab = await open(url);
  await tab.page.select("#tradeoff select", "speed");
  await tab.type("input[aria-label='cost at most']", "15");
  await tab.type("input[aria-label='error at most']", "0.5");
  assert.equal(await tab.text("#tradeoff .x-title"), "speed");

  const left = rows.filter(({ cost, error }) => Number(cost) <= 15 && Number(error) <= 0.5);
  assert.deepEqual(
    await listed(tab),
    left.map(({ x }) => Number(x) + 1),
  );
  const [fastest, second] = left.sort((a, b) => Number(b.speed) - Number(a.speed));
  assert.equal(await tab.text("#choice pre"), `serve --x ${fastest?.x}`);

  await tab.clickDot("#tradeoff", Number(second?.x) + 1);
  await tab.press("Escape");
  assert.equal(await tab.text("#choice pre"), `serve --x ${second?.x}`);

  await tab.type("input[aria-label='cost at most']", "1");
  assert.equal(await tab.text("#choice"), "No trial of the front is left.");
});

browserTest("a drag in the trade-off selects the same trials in the table", async (open) => {
  const tab = await open((await threeWays()).url);
  const { x } = await tab.dot("#tradeoff", 1);
  const [top, bottom] = [
    await tab.pixel("#tradeoff .area", 0.99, 0.005),
    await tab.pixel("#tradeoff .area", 0.5, 0.99),
  ];
  await tab.drag({ x: x - 8, y: bottom.y }, top);
  assert.deepEqual(await listed(tab), [1, 2, 3, 4, 5, 6, 7, 8]);
  assert.equal((await tab.texts("#trials > .scroll tbody tr")).length, 8);
});
