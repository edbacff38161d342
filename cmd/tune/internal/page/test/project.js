// A folder with a campaign, in which the real tune command runs.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

const run = promisify(execFile);

/** It holds the binary, which go build then links only after a change, and the screenshots. */
export const outFolder = join(import.meta.dirname, "out");

/**
 * Makes a thing when it is first asked for, and shares it from then on.
 * @template T
 * @param {() => Promise<T>} make
 */
export function shared(make) {
  /** @type {Promise<T> | undefined} */
  let made;
  return () => (made ??= make());
}

export const binary = shared(async () => {
  if (process.env.TUNE_TEST_BINARY) return resolve(process.env.TUNE_TEST_BINARY);
  const path = join(outFolder, "tune");
  await run("go", ["build", "-buildvcs=false", "-o", path, "../../.."], { cwd: import.meta.dirname });
  return path;
});

/** The developer's own settings must not reach the tests. */
const environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TUNE_")));

const scratch = mkdtempSync(join(tmpdir(), "tune-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** @type {Set<Server>} */
const servers = new Set();

export async function stopServers() {
  await Promise.all([...servers].map((server) => server.stop()));
}

/**
 * @typedef {object} Server
 * @property {string} url
 * @property {string} port
 * @property {import("node:child_process").ChildProcess} process
 * @property {() => Promise<void>} stop
 */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Row */

export class Project {
  folder = mkdtempSync(join(scratch, "project-"));
  #reports = 0;

  /** @param {string | object} config */
  constructor(config) {
    this.configure(config);
  }

  /** @param {string | object} config YAML, or what it would hold */
  configure(config) {
    this.write("config.yaml", typeof config === "string" ? config : JSON.stringify(config));
  }

  /**
   * @param {string} name
   * @param {string} content
   */
  write(name, content) {
    writeFileSync(join(this.folder, name), content);
  }

  /**
   * Gives the standard output. If the command fails, the error has its code, stdout and stderr.
   * @param {string[]} words
   */
  async tune(...words) {
    const { stdout } = await run(await binary(), words, { cwd: this.folder, env: environment, maxBuffer: Infinity });
    return stdout;
  }

  /**
   * Imports a sheet. The first row becomes the next trial, and so on.
   * @param {Row[]} rows
   * @param {string[]} flags
   */
  async import(rows, ...flags) {
    const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
    const lines = [names, ...rows.map((row) => names.map((name) => (Object.hasOwn(row, name) ? row[name] : "")))];
    const quoted = lines.map((cells) => cells.map((cell) => `"${String(cell ?? "").replaceAll('"', '""')}"`));
    this.write("sheet.csv", quoted.map((cells) => cells.join(",") + "\n").join(""));
    await this.tune("import", "sheet.csv", ...flags);
  }

  /**
   * Writes a report, and gives its URL.
   * @param {string[]} flags
   */
  async report(...flags) {
    const path = join(this.folder, `report-${++this.#reports}.html`);
    await this.tune("report", "-o", path, ...flags);
    return pathToFileURL(path).href;
  }

  /**
   * Starts tune serve, which runs until it is stopped or the test ends.
   * @param {string[]} flags
   * @returns {Promise<Server>}
   */
  async serve(...flags) {
    const child = spawn(await binary(), ["serve", ...flags], { cwd: this.folder, env: environment });
    const ended = once(child, "close");
    let complaints = "";
    child.stderr.on("data", (text) => (complaints += String(text)));
    const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended.then(() => [])]);
    if (typeof url !== "string") throw new Error(`tune serve ended: ${complaints}`);
    const server = {
      url,
      port: new URL(url).port,
      process: child,
      async stop() {
        servers.delete(server);
        child.kill("SIGKILL"); // which also ends one that is suspended
        await ended;
      },
    };
    servers.add(server);
    return server;
  }
}
