// Installed by `agentgem setup pi --guard`, which replaces this file; `--remove` deletes it.
// Shortens old tool output. The agentgem program decides and saves; if it fails, nothing is edited.

import { execFile } from "node:child_process";
import type {
  BoundaryResult,
  BoundaryState,
  ContextEditEntryDraft,
  ExtensionAPI,
  ExtensionContext,
  ProjectedSessionEntry,
} from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

const PROGRAM = "agentgem";
const TIMEOUT_MS = 30_000;
const LARGEST_ANSWER = 256 * 1024 * 1024;
/** A little more than the tools of Pi return at once, so that any result of theirs comes back whole. */
const LARGEST_RECALL = 64 * 1024;

type Moment = "run_start" | "checkpoint" | "run_end";

interface Edit {
  entry_id: string;
  call_id: string;
  text: string;
}

function agentgem(args: string[], input: string, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, maxBuffer: LARGEST_ANSWER, signal };
    const child = execFile(PROGRAM, args, options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout),
    );
    // A program that ends early closes its input. The callback above reports why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function content(edit: Edit) {
  return [{ type: "text" as const, text: edit.text }];
}

function draft(edit: Edit): ContextEditEntryDraft {
  return { type: "context_edit", targetId: edit.entry_id, replacement: { content: content(edit) } };
}

/** Images are not copied: the session still has the entry as it was before the edit that names `id`. */
function imagesOf(id: string, { sessionManager }: ExtensionContext) {
  const edit = sessionManager
    .getBranch()
    .find((entry) => entry.type === "context_edit" && JSON.stringify(entry).includes(`agentgem recall ${id}`));
  const original = edit?.type === "context_edit" ? sessionManager.getEntry(edit.targetId) : undefined;
  if (original?.type !== "message" || original.message.role !== "toolResult") return [];
  return original.message.content.filter((block) => block.type === "image");
}

function guard(pi: ExtensionAPI) {
  /** Edits made as a run began. Pi takes entries only at the end of a turn, so until then we apply them ourselves. */
  let pending: Edit[] = [];
  let hasWarned = false;

  async function plan(moment: Moment, entries: ProjectedSessionEntry[], ctx: ExtensionContext): Promise<Edit[]> {
    try {
      const pass = {
        moment,
        session: ctx.sessionManager.getSessionId(),
        model: ctx.model?.id,
        window: ctx.model?.contextWindow,
        entries: entries.map((entry) => entry.sourceEntry),
      };
      return [...JSON.parse(await agentgem(["guard", "pi-pass"], JSON.stringify(pass), ctx.signal)).edits];
    } catch (error) {
      if (!hasWarned && !ctx.signal?.aborted) {
        hasWarned = true;
        ctx.ui.notify(`agentgem left old output whole (${error}). Try \`agentgem doctor\`.`, "warning");
      }
      return [];
    }
  }

  async function commit(moment: Moment, event: BoundaryState, ctx: ExtensionContext): Promise<BoundaryResult> {
    const entries = event.context.contextEntries;
    const waiting = pending.splice(0).filter((edit) => entries.some((entry) => entry.sourceEntry.id === edit.entry_id));
    const edits = waiting.length > 0 ? waiting : await plan(moment, entries, ctx);
    return { entries: [...event.entries, ...edits.map(draft)] };
  }

  // Only here is it known that the cache has lapsed during a pause, which makes edits free.
  pi.on("before_agent_start", async (_, ctx) => {
    pending = await plan("run_start", ctx.sessionManager.buildSessionProjection().entries, ctx);
  });
  pi.on("context", ({ messages }) => {
    if (pending.length === 0) return;
    return {
      messages: messages.map((message) => {
        if (message.role !== "toolResult") return message;
        const edit = pending.find((edit) => edit.call_id === message.toolCallId);
        return edit ? { ...message, content: content(edit) } : message;
      }),
    };
  });
  pi.on("turn_end", (event, ctx) => (event.toolResults.length > 0 ? commit("checkpoint", event, ctx) : undefined));
  pi.on("agent_before_settle", (event, ctx) => commit("run_end", event, ctx));
}

export default function (pi: ExtensionAPI) {
  guard(pi);
  pi.registerTool({
    name: "recall",
    label: "Recall",
    description: "Get back the original of a shortened tool result, whose note says `agentgem recall ID`.",
    parameters: Type.Object({
      id: Type.String({ description: "The ID from the note" }),
      lines: Type.Optional(Type.String({ description: "Only these lines, such as 120-180" })),
      grep: Type.Optional(Type.String({ description: "Only the lines that match this pattern" })),
    }),
    async execute(_call, { id, lines, grep }, signal, _update, ctx) {
      const filters = [...(lines ? [`--lines=${lines}`] : []), ...(grep ? [`--grep=${grep}`] : [])];
      const whole = await agentgem(["recall", ...filters, "--", id], "", signal);
      const cut = `\n[Cut at ${LARGEST_RECALL} characters. Ask for the rest with lines or grep.]`;
      const text = whole.length > LARGEST_RECALL ? whole.slice(0, LARGEST_RECALL) + cut : whole;
      const images = filters.length === 0 ? imagesOf(id, ctx) : [];
      return { content: [{ type: "text", text: text || "(no text)" }, ...images], details: undefined };
    },
  });
}
