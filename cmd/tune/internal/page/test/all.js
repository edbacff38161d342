// Runs all the tests. Each browser gets one process, in which they share it and the examples.

import { fork } from "node:child_process";
import { readdirSync } from "node:fs";
import { browserNames } from "./browsers.js";
import { binary } from "./project.js";

if (browserNames.length > 1) {
  const env = { ...process.env, TUNE_TEST_BINARY: await binary() };
  for (const name of browserNames) {
    fork(import.meta.filename, { env: { ...env, TUNE_TEST_BROWSERS: name } }).on("exit", (code) => {
      if (code !== 0) process.exitCode = 1;
    });
  }
} else {
  const files = readdirSync(import.meta.dirname).filter((name) => name.endsWith(".test.js"));
  await Promise.all(files.map((name) => import(`./${name}`)));
}
