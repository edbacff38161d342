// The panel of an opened trial.

import assert from "node:assert/strict";
import { imported } from "./examples.js";
import { browserTest, eventually, examples, Project } from "./harness.js";

/** @param {number} trial */
const opener = (trial) => `#trials button[aria-label="Open trial ${trial}"]`;

browserTest("a row opens its trial, with its exact metrics, its command and its curve", async (open) => {
  const { project, url } = await examples.trained();
  const tab = await open(url);
  await tab.click("#trials > .scroll tbody tr:nth-child(1) td:nth-child(2)");
  assert.equal(await tab.text("#trial h2"), "Trial 1");
  assert.equal(await tab.text("#trials tr[aria-current=true] button"), "1");
  const best = /** @type {{command: string}} */ (JSON.parse(await project.tune("best", "--format", "json")));
  assert.equal(await tab.text("#trial .copyable pre"), best.command);
  assert.match(await tab.text("#trial .y-title"), /^loss/);
  await tab.page.select("#trial select", "accuracy");
  assert.match(await tab.text("#trial .y-title"), /^accuracy/);
  assert.match(await tab.text("#trial"), /Output\n+.*tune/);
  const [page, panel] = await Promise.all(["main", "#trial"].map(async (one) => (await tab.find(one)).boundingBox()));
  assert.ok(page && panel && page.x + page.width <= panel.x, "it hides a part of the page");
});

browserTest("the keys open a trial, go through the selected ones in order, and lead back", async (open) => {
  const tab = await open((await examples.plain()).url);
  await tab.type("#trials input", "adam, trial < 11");
  await tab.click("#trials th button::-p-text(trial)");
  await (await tab.find(opener(10))).focus();
  await tab.press("ArrowDown", "Enter");
  assert.match(await tab.text("#trial:focus .top"), /Trial 7\s+2 of 4 selected/);
  await tab.press("Tab", "Tab", "Enter");
  assert.equal(await tab.text("#trial h2"), "Trial 4");
  await tab.press("Enter", "Enter");
  assert.equal(await tab.text("#trial h2"), "Trial 1");
  await tab.press("Escape");
  assert.equal(await tab.text("#trial"), "");
  await tab.find(`${opener(7)}:focus`);
});

browserTest("on a phone it has what differs from the defaults, and why a trial failed", async (open) => {
  const reason = "<img src=x> out of memory";
  const parameters = {
    depth: { type: "int", min: 1, max: 8, default: 2 },
    width: { type: "int", min: 1, max: 8, default: 3 },
  };
  const rows = [
    { depth: 2, width: 5, loss: 0.123456789012 },
    { depth: 8, width: 8, state: "failed", "trial.reason": reason },
  ];
  const tab = await open((await imported({ parameters, minimize: "loss" }, rows)).url, { narrow: true, dark: true });
  await tab.click(opener(1));
  assert.deepEqual(await tab.texts("#trial mark"), ["5"]);
  assert.match(await tab.text("#trial"), /loss\s+0\.123456789012\s+minimize[^]*width\s+5\s+default 3/);
  await tab.click("#trial button::-p-text(Next)");
  assert.equal(await tab.text("#trial .standing"), "failed");
  assert.equal(await tab.text("#trial .reason"), reason);
  assert.equal(await tab.overflow(), 0);
  await tab.click("#trial button::-p-text(Close)");
  assert.equal(await tab.text("#trial"), "");
});

browserTest("a dot opens its trial, whose output is text", async (open) => {
  const project = new Project({
    command: ["sh", "-c", "echo '<b>bold</b>'; echo loss=$0", "{x}"],
    parameters: { x: { type: "int", min: 1, max: 3 } },
    minimize: "loss",
    trials: 2,
  });
  await project.tune("run");
  const tab = await open((await project.serve()).url);
  await tab.clickDot("#progress", 2);
  await eventually(async () => assert.match(await tab.text("#trial:focus .log"), /<b>bold<\/b>\nloss=/));
  await tab.press("Escape");
  await tab.find("#progress .area:focus");
});

browserTest("it keeps its scroll through an update, and says when its server is slow or gone", async (open) => {
  const names = Array.from({ length: 40 }, (_, i) => `x${i}`);
  const parameters = Object.fromEntries(names.map((name) => [name, { type: "float", min: 0, max: 1 }]));
  const project = new Project({ parameters, minimize: "loss" });
  await project.tune("ask", "-n", "2");
  const server = await project.serve();
  const tab = await open(server.url);
  await tab.click(opener(1));
  await eventually(async () => assert.match(await tab.text("#trial"), /Facts/));
  await (await tab.find("#trial .content")).evaluate((content) => content.scrollTo(0, 300));
  const placeOfLine = async () => (await (await tab.find("#trial dt::-p-text(x20)")).boundingBox())?.y ?? NaN;
  const before = await placeOfLine();
  await project.tune("tell", "1", "loss=0.25");
  await eventually(async () => assert.match(await tab.text("#trial"), /0\.25[^]*finished/));
  assert.ok(Math.abs((await placeOfLine()) - before) < 2);
  await tab.find("#trial:focus");

  tab.allow(/Failed to load resource/);
  server.process.kill("SIGSTOP");
  await tab.click("#trial button::-p-text(Next)");
  assert.match(await tab.text("#trial"), /Trial 2[^]*x39[^]*Loading/);
  await server.stop();
  await eventually(async () => assert.match(await tab.text("#trial"), /are missing\. The server does not answer/));
  await project.serve("--port", server.port);
  await eventually(async () => {
    await (await tab.page.$("#trial button::-p-text(Try again)"))?.click();
    assert.match(await tab.text("#trial"), /Facts/);
  });
});
