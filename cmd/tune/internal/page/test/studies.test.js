// Choosing among the studies of a storage, and comparing them.

/** @import { Tab } from "./harness.js" */
import assert from "node:assert/strict";
import { browserTest, eventually, Project, shared } from "./harness.js";

const marked = "<b>wide</b> #1 & co";
const x = { type: "int", min: 0, max: 99 };
const cache = { type: "int", min: "1MB", max: "4096MB" };

/**
 * @param {Project} project
 * @param {object} config
 * @param {import("./project.js").Row[]} rows
 */
async function add(project, config, rows) {
  project.configure({ parameters: { x }, ...config });
  await project.import(rows);
}

const several = shared(async () => {
  const project = new Project("");
  const wide = { name: marked, parameters: { x, cache, constructor: { type: "bool" } }, minimize: "loss" };
  await add(project, wide, [
    { x: 1, cache: "8MB", constructor: false, loss: 9, wall_time: 10 },
    { x: 7, cache: "64MB", constructor: true, loss: 2, wall_time: 30 },
    { x: 3, cache: "8MB", constructor: false, loss: 4, wall_time: null },
  ]);
  await add(project, { name: "up", maximize: "loss" }, [{ x: 1, loss: 3 }]);
  await add(project, { name: "speed", maximize: "rate" }, [{ x: 1, rate: 3 }]);
  await add(project, { name: "strict", minimize: "loss", constraints: ["loss <= 1"] }, [{ x: 1, loss: 3 }]);
  await add(project, { name: "base", parameters: { x, cache }, minimize: "loss", rules: ["x < 90"] }, [
    { x: 2, cache: "16MB", loss: 8, wall_time: 1 },
    { x: 4, cache: "16MB", loss: 6, wall_time: 1 },
    { x: 6, cache: "16MB", loss: 7, wall_time: 2 },
    { x: 5, cache: "64MB", loss: 3, wall_time: 2 },
  ]);
  return { project, url: await project.report("--all") };
});

/**
 * @param {Tab} tab
 * @param {string} name
 */
function tick(tab, name) {
  return tab.click(`#compare input[value="${name}"]`);
}

/** @param {Tab} tab */
async function comparedRows(tab) {
  const rows = await tab.texts("#compare tbody tr");
  return rows.map((row) => row.replaceAll("\t", " | "));
}

browserTest("a file says when it was made, and what it leaves out", async (open) => {
  const tab = await open(await (await several()).project.report());
  const header = await tab.text("#header");
  assert.match(header, /^base\n.*loss.*x < 90.*This file was made on .*\d\d:\d\d.*4 other studies.*report --all/s);
  assert.doesNotMatch(await tab.text(), /\blive\b/i);
  assert.equal(await tab.text("#compare"), "");
});

browserTest("the choice of study outlasts a reload, and Back undoes it", async (open) => {
  const { project, url } = await several();
  for (const address of [url, (await project.serve()).url]) {
    const tab = await open(address);
    const shows = (/** @type {string} */ name) =>
      eventually(async () => {
        const chosen = await tab.page.$eval("#header select", (select) => select.value);
        assert.deepEqual([await tab.text("h1"), await tab.page.title(), chosen], [name, `${name} · tune`, name]);
      });
    await shows("base");
    await tab.page.select("#header select", marked);
    await shows(marked);
    await tab.page.reload();
    await shows(marked);
    await tab.page.evaluate(() => history.back());
    await shows("base");
    await tab.page.evaluate(() => (location.hash = "study=nobody"));
    await eventually(async () => assert.match(await tab.text("#header"), /“nobody”, which is not here/));
  }
});

browserTest("compared studies show their progress, and how their best settings differ", async (open) => {
  const tab = await open((await several()).url, { narrow: true, dark: true });
  assert.match(await tab.text("#compare"), /Tick two or more/);
  await tick(tab, marked);
  assert.deepEqual((await comparedRows(tab)).slice(2), [
    "Recommended trial | 4 | 2",
    "loss differs | 3 | 2",
    "x differs | 5 | 7",
    "cache | 64MB | 64MB",
    "constructor differs | not in this study | true",
  ]);
  assert.deepEqual(await tab.texts("#compare .x-title"), ["trials", "total wall_time"]);
  assert.deepEqual(await tab.texts("#compare .legend span"), ["A: base", `B: ${marked}`]);
  const dashes = await tab.page.$$eval("#compare .legend path", (all) => all.map((one) => one.style.strokeDasharray));
  assert.equal(new Set(dashes).size, 2);
  assert.match(await tab.text("#compare"), /leaves out 1 trial with no wall_time/);
  assert.equal(await tab.overflow(), 0);

  await tick(tab, "strict");
  assert.match(await tab.text("#compare"), /no chart by cost/);
  assert.match(await tab.text("#compare"), /“strict” has no line.*none keeps the constraints/s);
  await tick(tab, "up");
  assert.match(await tab.text("#compare"), /directions for loss differ: “base” minimizes it.*“up” maximizes it/);
  await tick(tab, "speed");
  assert.match(await tab.text("#compare"), /share no objective/);
  assert.deepEqual(await tab.texts("#compare .x-title"), ["", ""]);
});

browserTest("a comparison follows each of its studies", async (open) => {
  const project = new Project({ parameters: { x }, minimize: "loss" });
  await project.import([{ x: 1, loss: 5 }]);
  await project.import([{ x: 2, loss: 6 }], "--name=other");
  const tab = await open((await project.serve()).url);
  tab.allow(/Failed to load resource/);
  await tick(tab, "other");
  await eventually(async () => assert.ok((await comparedRows(tab)).includes("x differs | 1 | 2")));
  await project.import([{ x: 1, loss: 4 }], "--name=other");
  await eventually(async () => assert.ok((await comparedRows(tab)).includes("x | 1 | 1")));
  assert.ok(await tab.page.$eval("#compare input[value=other]", (box) => box === document.activeElement));
  await project.tune("delete", "--name=other", "--yes");
  await eventually(async () => assert.match(await tab.text("#compare"), /“other” is left out.*no such study/));
});
