// The table of trials, its filter, and the bar of the selection.

/** @import { Tab } from "./harness.js" */
import assert from "node:assert/strict";
import { imported } from "./examples.js";
import { browserTest, eventually, examples, Project, shared } from "./harness.js";

const input = "#trials input";
const longLabel = `${"long ".repeat(40)}needle`;
const markup = "<b>=1+1</b>";

const awkward = shared(() => {
  const parameters = {
    optimizer: { type: "choice", values: ["adam", "adamw", "nadam"] },
    py: { type: "choice", values: ["3.9", "3.10", "3.1"] },
    shape: { type: "choice", values: ["64", "64,64"] },
    layers: { type: "choice", values: [[64], [64, 64]] },
    size: { type: "choice", values: ["small", "medium", "large"], ordered: true },
    cache: { type: "int", min: "64MB", max: "4096MB" },
    keep: { type: "choice", values: [0.5, 0.999999] },
    constructor: { type: "choice", values: [longLabel, markup, "=1+1"] },
  };
  const rows = [
    ["adam", "3.10", "64,64", "[64]", "large", "2048MB", 0.5, markup, 0.0650004],
    ["adamw", "3.1", "64", "[64,64]", "small", "512MB", 0.999999, "=1+1", 0.065],
    ["nadam", "3.9", "64", "[64]", "medium", "1024MB", 0.5, longLabel, 0.06500001],
    ["adam", "3.1", "64,64", "[64,64]", "small", "64MB", 0.5, markup, 0.5],
    ["adam", "3.9", "64", "[64]", "medium", "128MB", 0.5, markup, null, "failed", "out of memory"],
  ];
  const names = [...Object.keys(parameters), "loss", "state", "trial.reason"];
  const named = rows.map((row) => Object.fromEntries(row.map((cell, i) => [names[i] ?? "", cell])));
  return imported({ parameters, minimize: "loss" }, named);
});

/** @param {Tab} tab */
async function listed(tab) {
  return (await tab.texts("#trials > .scroll td:first-child")).map(Number);
}

/**
 * It spares the page a repaint for each letter.
 * @param {Tab} tab
 * @param {string} text
 */
async function paste(tab, text) {
  await tab.page.$eval("#trials input[type=search]", (field, start) => (field.value = start), text.slice(0, -1));
  await tab.page.focus(input);
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.type(text.slice(-1));
}

/** @param {string} name */
const title = (name) => `#trials th button::-p-text(${name})`;

browserTest("a filter gives the rows that the CSV has for it", async (open) => {
  const tab = await open((await awkward()).url);
  const expected = {
    "adam, loss < 0.1": [1],
    "adam and loss < 0.1": [1],
    "adamw or nadam, cache >= 1GB": [3],
    "loss <= 0.065": [2],
    "py = 3.10": [1],
    "shape = 64,64": [1, 4],
    "layers = (64, 64)": [2, 4],
    "size > small": [1, 3, 5],
    "keep = 0.999999": [2],
    needle: [3],
    "~ of memory": [5],
    failed: [5],
    recommended: [2],
  };
  for (const [text, trials] of Object.entries(expected)) {
    await paste(tab, text);
    assert.deepEqual(await listed(tab), trials, text);
  }
});

browserTest("a filter that cannot be read says why, and offers what was meant", async (open) => {
  const tab = await open((await awkward()).url);
  await tab.type(input, "adam, los < 0.1");
  assert.match(await tab.text("#filter-message"), /not applied\. No column is named “los”/);
  await tab.click(".offers button");
  assert.deepEqual(await listed(tab), [1]);
  const messages = {
    adma: /optimizer = adam/,
    "cache > 512": /cache > 512MB/,
    "loss > 9": /No trial matches loss > 9/,
    ada: /searched for inside/,
  };
  for (const [text, message] of Object.entries(messages)) {
    await paste(tab, text);
    assert.match(await tab.text("#filter-message"), message);
  }
});

browserTest("titles sort by exact values, and Enter leaves the focus on them", async (open) => {
  const tab = await open((await awkward()).url);
  const expected = { py: [2, 4, 1, 3, 5], size: [2, 4, 3, 5, 1], cache: [4, 5, 2, 3, 1], loss: [2, 3, 1, 4, 5] };
  for (const [name, trials] of Object.entries(expected)) {
    await tab.click(title(name));
    assert.deepEqual(await listed(tab), trials, name);
  }
  await tab.press("Enter");
  assert.deepEqual(await listed(tab), [4, 1, 3, 2, 5]);
  assert.equal(await tab.text("#trials th[aria-sort=descending] :focus"), "loss");
});

browserTest("cells are whole and stay text, and the download is the CSV of tune trials", async (open) => {
  const { project, url } = await awkward();
  const tab = await open(url, { narrow: true });
  const cells = await tab.texts("#trials > .scroll td");
  for (const text of [longLabel, markup, "0.999999"]) assert.ok(cells.includes(text), text);
  assert.equal(await tab.overflow(), 0);

  await tab.type(input, "trial != 3");
  const saved = await tab.page.evaluateHandle(() => {
    const blobs = /** @type {Blob[]} */ ([]);
    const urlOf = URL.createObjectURL.bind(URL);
    URL.createObjectURL = (/** @type {Blob} */ blob) => urlOf(blobs[blobs.push(blob) - 1] ?? blob);
    return blobs;
  });
  if (tab.browser === "chromium") {
    await (await tab.page.createCDPSession()).send("Page.setDownloadBehavior", { behavior: "deny" });
  } else {
    await tab.page.evaluate(() => (HTMLAnchorElement.prototype.click = () => undefined)); // or it would keep the file
  }
  await tab.click("#trials button::-p-text(Download CSV)");
  const lines = (await project.tune("trials", "--format", "csv")).split("\n");
  assert.equal(await saved.evaluate(([blob]) => blob?.text()), lines.toSpliced(3, 1).join("\n"));
});

browserTest("each standing is marked, explained, and a word of the filter", async (open) => {
  const tab = await open((await examples.mixed()).url, { dark: true });
  const words = await tab.texts("#trials td.standing");
  const legend = await tab.texts("#trials .legend span");
  assert.deepEqual(new Set(legend), new Set(words));
  assert.equal(legend.length, 8);
  for (const [word, trial] of Object.entries({ failed: 2, stopped: 3, excluded: 4, outside: 5, pending: 31 })) {
    await paste(tab, word);
    assert.deepEqual(await listed(tab), [trial]);
  }
  await tab.type(input, "infeasible");
  assert.deepEqual(new Set(await tab.texts("#trials td.standing")), new Set(["breaks a constraint"]));
});

browserTest("the bar lists what selects, leads to the table, and drops it", async (open) => {
  const tab = await open((await examples.plain()).url);
  assert.equal(await tab.text("#selection"), "");
  await tab.type(input, "adam");
  assert.match(await tab.text("#selection"), /10 of 30 trials selected\s+Filter: adam/);
  await tab.page.evaluate(() => scrollTo(0, 0));
  await tab.click("#selection button::-p-text(Show in the table)");
  assert.ok(await (await tab.find("#trials > .scroll:focus")).isIntersectingViewport());
  await tab.click("#selection li button");
  assert.equal((await listed(tab)).length, 30);
  await tab.find(`${input}:placeholder-shown`);
  await tab.type(input, "sgd");
  await tab.click("#selection button::-p-text(Clear all)");
  assert.equal(await tab.text("#selection"), "");
  await tab.find(`${input}:focus`);
});

browserTest("the filter and a chart select together", async (open) => {
  const tab = await open((await examples.plain()).url);
  await paste(tab, "adam");
  await assert.rejects(tab.dot("#progress", 2), /no dot/);
  const dot = await tab.dot("#progress", 4);
  await tab.drag({ x: dot.x - 6, y: dot.y - 6 }, { x: dot.x + 6, y: dot.y + 6 });
  assert.deepEqual(await listed(tab), [4]);
  assert.equal((await tab.texts("#selection li")).length, 2);
  await tab.click("#selection li:last-child button");
  assert.equal((await listed(tab)).length, 10);
});

browserTest("many trials come in pages, with the objective in view beside 40 parameters", async (open) => {
  const names = Array.from({ length: 40 }, (_, i) => `x${i}`);
  const next = examples.random();
  const parameters = Object.fromEntries(names.map((name) => [name, { type: "float", min: 0, max: 1 }]));
  const row = () => ({ ...Object.fromEntries(names.map((name) => [name, next()])), state: "failed" });
  const rows = [{ ...row(), state: "complete", loss: 1 }, ...Array.from({ length: 119 }, row)];
  const tab = await open((await imported({ parameters, minimize: "loss" }, rows)).url);
  assert.equal(await tab.text("#shown"), "Showing 1 to 50 of 120 trials.");
  await tab.click("#trials button::-p-text(Last)");
  assert.equal(await tab.text("#shown"), "Showing 101 to 120 of 120 trials.");
  await tab.click(title("x39"));
  assert.equal(await tab.text("#shown"), "Showing 1 to 50 of 120 trials.");
  assert.ok(await (await tab.find(title("loss"))).isIntersectingViewport());
  await tab.type(input, "trial > 100");
  assert.equal(await tab.text("#shown"), "Showing 20 selected trials, of 120.");
});

browserTest("a new trial and a new parameter leave the sort, the filter, the focus and the scroll", async (open) => {
  const x = { type: "int", min: 0, max: 99 };
  const project = new Project({ name: "live", parameters: { x }, minimize: "loss" });
  await project.import(Array.from({ length: 40 }, (_, i) => ({ x: 2 * i, loss: 1 + i })));
  const tab = await open((await project.serve()).url);
  await tab.type(input, "loss < 39");
  await tab.click("#trials th:nth-child(4) button");
  await tab.press("Enter");
  await (await tab.find('#trials button[aria-label="Open trial 3"]')).focus();
  const scrolled = () => tab.page.$eval("#trials > .scroll", (box) => box.scrollTop);
  const before = await scrolled();
  assert.ok(before > 0);

  project.configure({ name: "live", parameters: { added: { ...x, default: 1 }, x }, minimize: "loss" });
  await project.import([{ added: 5, x: 1, loss: 0.5 }]);
  await eventually(async () => assert.deepEqual((await listed(tab)).slice(-4), [3, 2, 41, 1]));
  await tab.find(title("added"));
  assert.equal(await tab.text("#trials th[aria-sort=descending]"), "x");
  assert.equal(await tab.text("#shown"), "Showing 39 selected trials, of 41.");
  assert.equal(await tab.text("#trials td :focus"), "3");
  assert.ok(Math.abs((await scrolled()) - before) < 1);

  await tab.type(input, "trial.reason ~ memory");
  await project.import([{ added: 6, x: 3, loss: null, state: "failed", "trial.reason": "out of memory" }]);
  await eventually(async () => assert.deepEqual(await listed(tab), [42]));
});
