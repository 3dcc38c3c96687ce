// A scratch home in which the debug build has set up the real Pi.

import { execFile, execFileSync } from "node:child_process";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import { type Request, type Step, startModel } from "./model.ts";

const BINARY = resolve(import.meta.dirname, "../../..", process.env.CARGO_TARGET_DIR ?? "target", "debug/agentgem");
const PI = resolve(import.meta.dirname, "../node_modules/.bin/pi");
const TIMEOUT_MS = 120_000;

export class Home {
  readonly root = mkdtempSync(join(tmpdir(), "agentgem-pi-"));
  readonly extension = join(this.root, ".pi/agent/extensions/agentgem.ts");
  private readonly env = { HOME: this.root, PATH: process.env.PATH, PI_OFFLINE: "1", ANTHROPIC_API_KEY: "dummy" };

  constructor(test: TestContext, ...flags: string[]) {
    test.after(() => rmSync(this.root, { recursive: true }));
    execFileSync(BINARY, ["setup", "pi", ...flags], { env: this.env });
  }

  write(name: string, text: string) {
    const path = join(this.root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  /** Gives Pi one prompt, in its last session if it has one. Returns what the model received. */
  async ask(prompt: string, ...script: Step[]): Promise<Request[]> {
    const { url, requests, server } = await startModel(script);
    try {
      this.write(".pi/agent/models.json", JSON.stringify({ providers: { anthropic: { baseUrl: url } } }));
      const words = [PI, "--model", "anthropic/claude-haiku-4-5", "--continue", "--print", prompt];
      const run = promisify(execFile)(process.execPath, words, { env: this.env, cwd: this.root, timeout: TIMEOUT_MS });
      run.child.stdin?.end();
      const { stderr } = await run;
      if (stderr) throw new Error(stderr);
      return requests;
    } finally {
      server.close();
    }
  }

  /** Dates the session back, to a time whose prompt cache has lapsed. */
  pause() {
    const then = new Date(Date.now() - 20 * 60_000).toISOString();
    for (const log of globSync(join(this.root, ".pi/agent/sessions/*/*.jsonl"))) {
      writeFileSync(log, readFileSync(log, "utf8").replaceAll(/"timestamp":"[^"]+"/g, `"timestamp":"${then}"`));
    }
  }
}
