// A served page says "Live" only while it is, and keeps what the reader has done.

/** @import { Tab } from "./harness.js" */
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { browserTest, eventually, Project } from "./harness.js";

const config = "parameters: {x: {type: int, min: 0, max: 99}}\nminimize: loss\n";

/** @param {number} least the best loss of eight */
function rows(least) {
  return Array.from({ length: 8 }, (_, x) => ({ x, loss: least + x }));
}

/**
 * @param {number} least
 * @param {string} [more] of the configuration
 */
async function study(least, more = "") {
  const project = new Project(config + more);
  await project.import(rows(least));
  return project;
}

/**
 * Waits for some words in an element.
 * @param {Tab} tab
 * @param {string} selector
 * @param {RegExp} words
 */
function sees(tab, selector, words) {
  tab.allow(/Failed to load resource/);
  return eventually(async () => assert.match(await tab.text(selector), words));
}

/**
 * Waits for a warning, which must be in sight at the foot of the page, and date the data.
 * @param {Tab} tab
 * @param {RegExp} cause
 */
async function warns(tab, cause) {
  await sees(tab, "#freshness", cause);
  assert.match(await tab.text("#freshness"), /^Not up to date\..* The data shown is from .*\d\d:\d\d:\d\d/s);
  await tab.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  assert.ok(await (await tab.find("#freshness")).isIntersectingViewport({ threshold: 0.99 }));
}

/**
 * How far down the window an element is.
 * @param {Tab} tab
 * @param {string} selector
 */
function placeOf(tab, selector) {
  return tab.page.$eval(selector, (one) => Math.round(one.getBoundingClientRect().top));
}

/** @param {Tab} tab */
const isLive = (tab) => sees(tab, "#freshness", /^Live$/);

browserTest("another study on the same port takes the place of the old one", async (open) => {
  const projects = await Promise.all([study(7000), study(8000), study(9000, "name: third")]);
  let server = await projects[0].serve();
  const tab = await open(server.url);
  await isLive(tab);
  await sees(tab, "main", /7000/);

  await server.stop();
  await warns(tab, /The server does not answer/);
  server = await projects[1].serve("--port", server.port);
  await isLive(tab);
  assert.match(await tab.text("main"), /8000/);
  assert.doesNotMatch(await tab.text("main"), /7000/);

  await server.stop();
  await projects[2].serve("--port", server.port);
  await sees(tab, "h1", /third/);
  await tab.page.reload();
  await isLive(tab);
  assert.match(await tab.text("main"), /9000/);
});

browserTest("a storage that fails, and a suspended server, give a warning until they are back", async (open) => {
  const project = await study(7000);
  const server = await project.serve();
  const tab = await open(server.url, { narrow: true });
  await isLive(tab);

  project.write("tune.db", "no database ".repeat(500));
  await warns(tab, /not a database/);
  assert.equal(await tab.overflow(), 0);
  await tab.page.reload();
  await sees(tab, "#freshness", /not a database/);
  rmSync(join(project.folder, "tune.db"));
  await project.import(rows(8000));
  await isLive(tab);
  assert.match(await tab.text("main"), /8000/);

  await tab.pixel("#progress");
  const before = await placeOf(tab, "#progress");
  server.process.kill("SIGSTOP");
  await sees(tab, "#freshness", /Not up to date/);
  assert.ok(Math.abs((await placeOf(tab, "#progress")) - before) <= 1, "the warning has moved the page");
  await warns(tab, /The server does not answer/);
  server.process.kill("SIGCONT");
  await isLive(tab);
});

browserTest("an update keeps the scroll, the focus and the selections, but another study does not", async (open) => {
  const project = await study(7000);
  const tab = await open((await project.serve()).url);
  await tab.type("#trials input", "x >= 6");
  await tab.clickDot("#progress", 8);
  await sees(tab, "#trial", /Trial 8/);
  await (await tab.find("#trials input")).focus();
  const before = await placeOf(tab, "#trials input");

  await project.import([{ x: 50, loss: 7500 }]);
  await sees(tab, "#trials", /7500/);
  assert.equal(await placeOf(tab, "#trials input"), before);
  assert.ok(await tab.page.$eval("#trials input", (input) => input === document.activeElement));
  assert.doesNotMatch(await tab.text("#trials"), /7003/);
  assert.match(await tab.text("#trial"), /Trial 8/);

  await (await tab.find("h1")).evaluate((title) => getSelection()?.selectAllChildren(title));
  project.configure(`${config}constraints: [loss <= 7002]`);
  await sees(tab, "#goal", /7002/);
  assert.equal(await tab.page.evaluate(() => String(getSelection())), "default");
  assert.equal(await tab.text("#replaced"), "");

  rmSync(join(project.folder, "tune.db"));
  await warns(tab, /no studies here/);
  await project.import(rows(6000));
  await sees(tab, "#replaced", /Another study has taken this name/);
  await sees(tab, "#trials", /6003/);
  assert.equal(await tab.text("#trial"), "");
  await tab.click("#replaced button");
  assert.equal(await tab.text("#replaced"), "");
});

browserTest("a deleted study stays with a warning, and the others can be reached", async (open) => {
  const project = await study(7000);
  const tab = await open((await project.serve()).url);
  await project.import(rows(8000), "--name=other");
  await project.tune("delete", "--name=default", "--yes");
  await warns(tab, /no such study/);
  await eventually(() => tab.find("#header option[value=other]"));
  await tab.page.evaluate(() => scrollTo(0, 0));
  const [warning, name] = await Promise.all(
    ["#freshness", "h1"].map(async (one) => (await tab.find(one)).boundingBox()),
  );
  assert.ok(warning && name && warning.y + warning.height <= name.y, "the warning hides the header");
  await tab.page.select("#header select", "other");
  await isLive(tab);
  assert.match(await tab.text("main"), /8000/);
  assert.equal(await tab.text("#replaced"), "");
});
