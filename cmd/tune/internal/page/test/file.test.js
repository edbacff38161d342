// The report as a file that is passed on.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest, eventually, Project } from "./harness.js";

const parameters = { x: { type: "int", min: 0, max: 999 } };

browserTest("a large file, whose details are compressed, has the command of tune best", async (open) => {
  const project = new Project({ parameters, minimize: "loss", command: `echo é {x} ${"--option ".repeat(200)}` });
  await project.import(Array.from({ length: 1000 }, (_, x) => ({ x, loss: Math.abs(x - 700) })));
  const url = await project.report();
  assert.ok(!readFileSync(new URL(url), "utf8").includes("--option --option"));

  const command = (await project.tune("best")).trim().split("\n").at(-1) ?? "";
  assert.match(command, / 700 --option/);
  const tab = await open(url);
  await eventually(async () => assert.ok((await tab.text("#best")).includes(command)));
});

browserTest("the report works in the frame that a notebook gets", async (open) => {
  const project = new Project({ parameters, minimize: "loss", command: "echo {x}" });
  await project.import([1, 2].map((x) => ({ x, loss: 3 - x })));
  const url = await project.report();
  const html = readFileSync(new URL(url), "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const frame = `<iframe srcdoc="${html}" sandbox="allow-scripts" style="width:100%;height:800px"></iframe>`;
  project.write("notebook.html", `<!doctype html><meta charset="utf-8"><main>${frame}</main>`);

  const tab = await open(new URL("notebook.html", url).href);
  const inner = await (await tab.page.$("iframe"))?.contentFrame();
  assert.ok(inner);
  await eventually(async () => {
    assert.match(await inner.evaluate(() => document.body.innerText), /Best: trial 2.*echo 2/s);
  });
});
