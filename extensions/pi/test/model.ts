// A model on the loopback interface that answers from a script, in Anthropic's API, and keeps the requests.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Request {
  tools?: { name: string; description: string }[];
  messages: unknown[];
}

/** A call of a tool, or without one the last word. `tokens` is the size of the context that it reports. */
export interface Reply {
  tool?: string;
  input?: object;
  tokens?: number;
}

export type Step = Reply | ((request: Request) => Reply);

function events({ tool, input = {}, tokens = 15_000 }: Reply, id: string): { type: string; [key: string]: unknown }[] {
  const usage = { input_tokens: tokens, output_tokens: 20 };
  const block = tool ? { type: "tool_use", id, name: tool, input: {} } : { type: "text", text: "" };
  const delta = tool
    ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
    : { type: "text_delta", text: "Done." };
  return [
    { type: "message_start", message: { id, role: "assistant", model: "claude-haiku-4-5", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

export async function startModel(script: Step[]) {
  const requests: Request[] = [];
  const server = createServer(async (incoming, response) => {
    const request: Request = JSON.parse(await text(incoming));
    // A request for a summary has no tools.
    const isTurn = Boolean(request.tools?.length);
    const step = (isTurn && script[requests.push(request) - 1]) || {};
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const event of events(typeof step === "function" ? step(request) : step, `id_${crypto.randomUUID()}`)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, server };
}
