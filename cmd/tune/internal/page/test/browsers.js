// Finds and starts the browsers.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

/** The names that each browser's program goes by. */
const programs = new Map([
  ["chromium", ["chromium", "chromium-browser", "google-chrome"]],
  ["firefox", ["firefox-esr", "firefox"]],
]);

export const browserNames = process.env.TUNE_TEST_BROWSERS?.split(",") ?? [...programs.keys()];

/** @param {string} name */
export function programOf(name) {
  const candidates = programs.get(name);
  if (!candidates) throw new Error(`TUNE_TEST_BROWSERS takes chromium and firefox, and not "${name}"`);
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return candidates.flatMap((program) => folders.map((folder) => join(folder, program))).find(existsSync);
}

const chromiumFlags = [
  "--disable-background-networking",
  "--disable-component-update",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // its sandbox refuses to run as root
];

/** Puppeteer's own preferences turn off updates and telemetry. */
const firefoxPreferences = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
  "general.smoothScroll": false,
  // Tabs share a process, which saves starting one for each.
  "fission.autostart": false,
  "dom.ipc.processCount": 1,
  "dom.ipc.processPrelaunch.enabled": false,
  "dom.ipc.keepProcessesAlive.web": 1,
  "dom.ipc.keepProcessesAlive.file": 1,
};

/**
 * @param {string} name
 * @param {boolean} [dark] only for Firefox, which cannot change its colour scheme once it runs
 */
export function launch(name, dark = false) {
  const executablePath = programOf(name);
  if (!executablePath) throw new Error(`${name} is not on the PATH`);
  if (name === "chromium") return puppeteer.launch({ executablePath, args: chromiumFlags });
  const scheme = { "layout.css.prefers-color-scheme.content-override": dark ? 0 : 1 };
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox: { ...firefoxPreferences, ...scheme },
  });
}
