// Writers of logs.

import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

function append(path, record) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${JSON.stringify(record)}\n`);
}

export class ClaudeLog {
  id = randomUUID();
  hash = `#/sessions/claude/${this.id}`;
  last = null;

  /** Without `at`, each record has the time at which it is written. */
  constructor(home, { project = "/home/dev/shop", at, model = "claude-sonnet-4-6" } = {}) {
    Object.assign(this, { project, at, model });
    this.path = join(home, ".claude/projects", project.replaceAll("/", "-"), `${this.id}.jsonl`);
  }

  add(record) {
    const [parentUuid, uuid] = [this.last, randomUUID()];
    const timestamp = new Date(this.at ?? Date.now());
    append(this.path, { uuid, parentUuid, sessionId: this.id, cwd: this.project, timestamp, ...record });
    this.last = uuid;
    return this;
  }

  prompt(content) {
    return this.add({ type: "user", message: { role: "user", content } });
  }

  reply(tokens, block, stop_reason) {
    const usage = { input_tokens: 3, cache_read_input_tokens: tokens - 3, output_tokens: 100 };
    const message = { role: "assistant", id: randomUUID(), model: this.model, content: [block], usage, stop_reason };
    return this.add({ type: "assistant", message });
  }

  /** A turn of `tokens` after which the agent waits for a prompt. */
  say(tokens, text) {
    return this.reply(tokens, { type: "text", text }, "end_turn");
  }

  /** A turn of `tokens` that reads `file` and gets `result`. */
  read(tokens, file, result = "text") {
    const id = randomUUID();
    const input = { file_path: `${this.project}/${file}` };
    this.reply(tokens, { type: "tool_use", id, name: "Read", input }, "tool_use");
    return this.prompt([{ type: "tool_result", tool_use_id: id, content: result }]);
  }

  compact(preTokens) {
    return this.add({ type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "auto", preTokens } });
  }
}

export const gptmeLogs = (home) => join(home, ".local/share/gptme/logs");

export class GptmeLog {
  constructor(home, name) {
    this.path = join(gptmeLogs(home), name, "conversation.jsonl");
    this.hash = `#/sessions/gptme/${name}`;
  }

  exchange(tokens, question, answer) {
    const timestamp = new Date().toISOString().slice(0, -1);
    const metadata = { model: "claude-sonnet-4-5", usage: { input_tokens: tokens, output_tokens: 20 } };
    append(this.path, { role: "user", content: question, timestamp });
    append(this.path, { role: "assistant", content: answer, timestamp, metadata });
    return this;
  }

  /** gptme writes the whole file anew for an undo or an edit. */
  rewrite(change) {
    const lines = readFileSync(this.path, "utf8").split(/(?<=\n)/);
    writeFileSync(this.path, change(lines).join(""));
  }
}
