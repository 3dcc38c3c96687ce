// A scratch home with its own console, a writer of Claude Code logs, and Chromium.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const BINARY = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/agentgem");

/** @param {string} home */
export async function serve(home) {
  const env = { HOME: home, XDG_RUNTIME_DIR: home, TZ: "UTC" };
  const server = spawn(BINARY, ["console", "--no-open"], { env, stdio: ["ignore", "pipe", "inherit"] });
  await once(server, "spawn");
  for await (const address of createInterface(server.stdout)) return { server, address };
  throw new Error("the console printed no address");
}

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  // Playwright itself turns off background networking, component updates and sync.
  return chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic"],
  });
}

export class Log {
  id = randomUUID();

  /** @param {string} home */
  constructor(home) {
    const folder = join(home, ".claude/projects/-work-shop");
    mkdirSync(folder, { recursive: true });
    this.path = join(folder, `${this.id}.jsonl`);
  }

  /** @param {string} role @param {object} message */
  add(role, message) {
    const common = { uuid: randomUUID(), sessionId: this.id, cwd: "/home/dev/shop", timestamp: new Date() };
    appendFileSync(this.path, `${JSON.stringify({ type: role, ...common, message: { role, ...message } })}\n`);
  }

  /** @param {string} content */
  prompt(content) {
    this.add("user", { content });
  }

  /** A turn of `tokens` that reads `file` and gets `result`. @param {number} tokens @param {string} file @param {string} result */
  read(tokens, file, result) {
    const id = randomUUID();
    const content = [{ type: "tool_use", id, name: "Read", input: { file_path: `/home/dev/shop/${file}` } }];
    const usage = { input_tokens: 3, cache_read_input_tokens: tokens - 3, output_tokens: 100 };
    this.add("assistant", { id: randomUUID(), model: "claude-sonnet-4-6", content, usage });
    this.add("user", { content: [{ type: "tool_result", tool_use_id: id, content: result }] });
  }
}
