// A scratch home with its own console, and a tab on it in each browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { Tab } from "./tab.js";

const BINARY = process.env.AGENTGEM_BINARY ?? resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/agentgem");

// Puppeteer itself turns off each browser's updates, telemetry and other background traffic.
const BROWSERS = {
  chromium: { browser: "chrome", args: ["--disable-gpu", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])] },
  "firefox-esr": { browser: "firefox" },
};

export const scratchFolder = () => mkdtempSync(join(tmpdir(), "ag"));

const environment = (home) => ({ HOME: home, XDG_RUNTIME_DIR: home, TZ: "UTC" });

export const run = (home, ...words) => execFileSync(BINARY, words, { env: environment(home) });

export async function serve(home) {
  const server = spawn(BINARY, ["console", "--no-open"], {
    env: environment(home),
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(server, "spawn");
  for await (const address of createInterface(server.stdout)) return { server, address };
  throw new Error("the console printed no address");
}

export function launch(name, home) {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
  const env = { HOME: home, PATH: process.env.PATH, TZ: "UTC" };
  return puppeteer.launch({ ...BROWSERS[name], executablePath, env, defaultViewport: { width: 1400, height: 900 } });
}

/** Runs `body` once in each browser. Its steps share a tab, and no step may leave an error on the page. */
export function inEachBrowser(title, body, { skip, prepare } = {}) {
  for (const name of Object.keys(BROWSERS)) {
    test(`${title}, in ${name}`, { skip }, async (suite) => {
      const home = scratchFolder();
      prepare?.(home);
      const [browser, { server, address }] = await Promise.all([launch(name, home), serve(home)]);
      suite.after(async () => {
        await browser.close();
        server.kill();
        rmSync(home, { recursive: true, maxRetries: 5 });
      });
      const tab = new Tab(await browser.newPage(), address);
      const step = (what, steps) =>
        suite.test(what, async () => {
          await steps();
          assert.deepEqual(tab.errors.splice(0), []);
        });
      await body({ step, tab, home, server, browser });
    });
  }
}
