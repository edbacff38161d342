// The parallel coordinates.

/** @import { Tab } from "./harness.js" */
import assert from "node:assert/strict";
import { browserTest, eventually, examples, shared } from "./harness.js";

/** @param {string} name */
const axis = (name) => `#parallel [data-name="${name}"]`;

/**
 * The names of the axes, from left to right.
 * @param {Tab} tab
 */
function names(tab) {
  return tab.page.$$eval("#parallel .title b", (titles) =>
    titles.sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x).map((title) => title.textContent),
  );
}

/**
 * The pixel of an axis at which it has this label.
 * @param {Tab} tab
 * @param {string} name
 * @param {string} label
 */
async function tick(tab, name, label) {
  const { x } = await tab.pixel(`${axis(name)} .strip`);
  const index = (await tab.texts(`${axis(name)} .ticks span`)).indexOf(label);
  const box = await (await tab.find(`${axis(name)} .ticks span:nth-child(${index + 1})`)).boundingBox();
  assert.ok(box);
  return { x, y: box.y + box.height / 2 };
}

/** @param {Tab} tab */
async function selected(tab) {
  return parseInt((await tab.text("#selection strong")).replaceAll(",", ""));
}

browserTest("the axes are the goals and then the parameters by importance, each on its own scale", async (open) => {
  const tab = await open((await examples.mixed()).url);
  assert.deepEqual((await names(tab)).slice(0, 4), ["loss", "latency", "lr", "depth"]);
  assert.equal((await names(tab)).length, 7);
  assert.match(await tab.text(axis("latency")), /≤ 68[^]*no value/);
  assert.match(await tab.text(axis("cache")), /log scale[^]*500MB/);
  assert.deepEqual(await tab.texts(`${axis("optimizer")} .ticks span`), ["adam", "adamw", "sgd"]);
  const legend = await tab.text("#parallel .legend");
  for (const standing of ["recommended", "failed", "stopped", "excluded", "outside", "constraint", "no result"]) {
    assert.ok(legend.includes(standing), standing);
  }
});

browserTest("brushes select exactly what they say, together, until they are cleared", async (open) => {
  const { url, rows } = await examples.plain();
  const tab = await open(url);
  await tab.drag(await tick(tab, "lr", "0.01"), await tick(tab, "lr", "0.0001"));
  assert.equal(await tab.text(`${axis("lr")} .held`), "0.0001 to 0.01");
  const inRange = rows.filter(({ lr }) => 0.0001 <= Number(lr) && Number(lr) <= 0.01);
  assert.equal(await selected(tab), inRange.length);

  await tab.clickAt(await tick(tab, "momentum", "inactive"));
  assert.equal(await selected(tab), inRange.filter(({ momentum }) => momentum === null).length);
  await tab.clickAt(await tick(tab, "momentum", "inactive"));
  assert.equal(await selected(tab), inRange.length);

  await tab.drag(await tick(tab, "lr", "0.001"), await tick(tab, "lr", "0.0001"));
  assert.match(await tab.text(`${axis("lr")} .held`), /0\.001$/, "the brush moves");

  await tab.click("#selection button::-p-text(Clear all)");
  assert.equal(await tab.text(`${axis("lr")} .held`), "");
  await tab.drag(await tick(tab, "cache", "500MB"), await tab.pixel(`${axis("cache")} .strip`, 0.5, 0));
  assert.equal(await tab.text(`${axis("cache")} .held`), "at least 500MB");
  assert.equal(await selected(tab), rows.filter(({ cache }) => parseInt(String(cache)) >= 500).length);
});

browserTest("keys select on an axis, move it, and open a line", async (open) => {
  const tab = await open((await examples.plain()).url);
  const before = await names(tab);
  await (await tab.find('#parallel .strip[tabindex="0"]')).focus();
  for (let i = 0; i < before.indexOf("optimizer"); i++) await tab.press("ArrowRight");
  await tab.press("ArrowDown", "ArrowDown");
  await tab.page.keyboard.down("Shift");
  await tab.press("ArrowDown", "ArrowLeft");
  await tab.page.keyboard.up("Shift");
  assert.equal(await tab.text(`${axis("optimizer")} .held`), "adamw or sgd");
  assert.equal(await selected(tab), 20);
  assert.equal((await names(tab)).indexOf("optimizer"), before.indexOf("optimizer") - 1);

  await tab.press("PageDown", "PageDown");
  assert.match(await tab.text("#parallel .tip"), /^Trial 5, .*\noptimizer: adamw$/);
  await tab.press("Enter");
  assert.equal(await tab.text("#trial-title"), "Trial 5");
  await tab.press("Escape", "Delete");
  assert.equal(await tab.text("#selection"), "");
});

const longLabels = ["one", "two"].map((end) => "label ".repeat(33) + end);
const solvents = [...Array.from({ length: 18 }, (_, i) => `solvent${i}`), ...longLabels];
const further = Array.from({ length: 12 }, (_, i) => `a_long_name_that_differs_only_at_the_end_${i}`);

/** Trial 1 has the first solvent, and the top of every further axis. The rest have the bottom. */
const wide = shared(() => {
  const parameters = {
    solvent: { type: "choice", values: solvents },
    ...Object.fromEntries(further.map((name) => [name, { type: "int", min: 0, max: 1 }])),
  };
  const rows = solvents.map((solvent, i) => ({
    solvent,
    ...Object.fromEntries(further.map((name) => [name, i === 0 ? 1 : 0])),
    loss: i,
  }));
  return examples.imported({ parameters, minimize: "loss" }, rows);
});

browserTest("every label can be read, and a line can be clicked at the farthest axis", async (open) => {
  const tab = await open((await wide()).url, { narrow: true });
  const boxes = await tab.page.$$eval(`${axis("solvent")} .ticks span`, (labels) =>
    labels.map((label) => label.getBoundingClientRect()).map(({ top, bottom }) => ({ top, bottom })),
  );
  assert.equal(boxes.length, solvents.length);
  assert.ok(boxes.every(({ top }, i) => top >= (boxes[i - 1]?.bottom ?? -Infinity)));
  const text = await tab.text("#parallel");
  for (const whole of [...solvents, ...further, "Scroll sideways"]) assert.ok(text.includes(whole), whole);

  const last = (await names(tab)).findLast((name) => name !== "solvent") ?? "";
  const { x, y } = await tick(tab, last, "1");
  await tab.clickAt({ x: x - 15, y });
  assert.equal(await tab.text("#trial-title"), "Trial 1");
});

const plane = "parameters: {x: {type: int, min: 0, max: 2000}, side: {type: choice, values: [a, b]}}\nminimize: loss";

/** @param {number} length */
const planeRows = (length) => Array.from({ length }, (_, x) => ({ x, side: x % 2 ? "b" : "a", loss: x }));

const crowded = shared(() => examples.imported(plane, planeRows(1400)));

browserTest("where only some lines are drawn, it says so, and a brush still selects among all", async (open) => {
  const tab = await open((await crowded()).url);
  await tab.pixel("#parallel");
  assert.match(await tab.text("#parallel"), /Lines are drawn for 60\d of 1,400 trials/);
  await tab.clickAt(await tick(tab, "side", "a"));
  assert.equal(await selected(tab), 700);
  assert.match(await tab.text("#parallel"), /of 700 selected trials and 150 of 700 others/);
});

browserTest("a live update keeps a brush, the focus and the order of the axes", async (open) => {
  const { project } = await examples.imported(plane, planeRows(4));
  const tab = await open((await project.serve()).url);
  await tab.drag(await tab.pixel(`${axis("side")} .title`), await tab.pixel(`${axis("loss")} .title`));
  await tab.drag(await tick(tab, "loss", "2"), await tab.pixel(`${axis("loss")} .strip`, 0.5, 0));
  assert.equal(await selected(tab), 2);

  await project.import(planeRows(12).slice(4));
  await eventually(async () => assert.equal(await selected(tab), 10));
  assert.equal(await tab.text(`${axis("loss")} .held`), "at least 2");
  assert.deepEqual(await names(tab), ["side", "loss", "x"]);
  await tab.find(`${axis("loss")} .strip:focus`);
});
