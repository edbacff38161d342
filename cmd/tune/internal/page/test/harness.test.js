// The other tests count on the harness to see what a page does wrong.

import assert from "node:assert/strict";
import { browserTest, eventually, examples } from "./harness.js";

browserTest("errors, broken policies and requests to another server are noticed", async (open) => {
  const tab = await open((await examples.plain()).url);
  const noticed = async (/** @type {RegExp} */ problem) => {
    await eventually(async () => assert.match(tab.problems().join("\n"), problem));
  };
  await tab.page.evaluate(() => {
    console.error("logged");
    const script = document.createElement("script");
    script.nonce = document.querySelector("script")?.nonce ?? "";
    script.textContent = "throw new Error('thrown')";
    document.body.append(script, Object.assign(document.createElement("script"), { textContent: "0" }));
  });
  await noticed(/console error: logged/);
  await noticed(/page error: .*thrown/);
  await noticed(/CSP violation: script-src/);
  const { url: otherServer } = await (await examples.plain()).project.serve();
  await tab.page.goto(otherServer);
  await noticed(/request to http:/);
  tab.allow(/./);
});
