// Installed by `agentgem setup pi`, which replaces this file; `--remove` deletes it.
// Carries the work over a compaction or /new, says what the session waits for, and shortens old tool output.
// The agentgem program decides and saves; if it fails, the session goes on as it would without it.

import { execFile } from "node:child_process";
import type {
  BoundaryResult,
  BoundaryState,
  ContextEditEntryDraft,
  ContextEvent,
  ExtensionAPI,
  ExtensionContext,
  ProjectedSessionEntry,
} from "@earendil-works/pi-coding-agent";

const PROGRAM = "agentgem";
const GUARD = true;
const CARRY = true;

const GUARD_TIMEOUT_MS = 30_000;
const HOOK_TIMEOUT_MS = 5_000;
const BRIEF_TYPE = "agentgem-brief";
const LARGEST_ANSWER = 256 * 1024 * 1024;
/** A little more than the tools of Pi return at once, so that any result of theirs comes back whole. */
const LARGEST_RECALL = 64 * 1024;

const OLDEST_PI = "0.87";
/** Pi loads this file anew for each session, so what is to be said once is noted in the process. */
const HAS_WARNED_OF_AGE = Symbol.for("agentgem.hasWarnedOfAge");

/** Plain JSON Schema, since an old Pi would fail at the import of its schema library before we could say why. */
const RECALL_PARAMETERS = {
  type: "object",
  required: ["id"],
  properties: {
    id: { type: "string", description: "The ID from the note" },
    lines: { type: "string", description: "Only these lines, such as 120-180" },
    bytes: { type: "string", description: "Only these bytes, such as 1001-9000" },
    grep: { type: "string", description: "Only the lines that match this pattern" },
  },
} as const;

type Moment = "run_start" | "checkpoint" | "run_end";

type Activity = "awaits_prompt" | "awaits_answer" | "awaits_permission" | "ended";

type Message = ContextEvent["messages"][number];
type CarryEvent = { event: "compacted"; log: string } | { event: "fresh"; log?: string; previous: string };

interface Edit {
  entry_id: string;
  call_id: string;
  text: string;
}

function agentgem(args: string[], input: string, timeout: number, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout, killSignal: "SIGKILL" as const, maxBuffer: LARGEST_ANSWER, signal };
    const child = execFile(PROGRAM, args, options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout),
    );
    // A program that ends early closes its input. The callback above reports why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** This came with the edits and events that we need. An older Pi has no version that we can import by one name. */
function isSupported({ sessionManager }: ExtensionContext): boolean {
  return typeof sessionManager.buildSessionProjection === "function";
}

function warnOfAge(ctx: ExtensionContext) {
  if (isSupported(ctx) || Reflect.has(globalThis, HAS_WARNED_OF_AGE)) return;
  Reflect.set(globalThis, HAS_WARNED_OF_AGE, true);
  const warning = `agentgem's extension needs Pi ${OLDEST_PI} or later, and does nothing until you update Pi.`;
  if (ctx.hasUI) ctx.ui.notify(warning, "warning");
  else console.error(warning);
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
      const answer = await agentgem(["guard", "pi-pass"], JSON.stringify(pass), GUARD_TIMEOUT_MS, ctx.signal);
      return [...JSON.parse(answer).edits];
    } catch (error) {
      if (!hasWarned && !ctx.signal?.aborted) {
        hasWarned = true;
        ctx.ui.notify(`agentgem left old output whole (${error}). Try \`agentgem doctor\`.`, "warning");
      }
      return [];
    }
  }

  async function commit(moment: Moment, event: BoundaryState, ctx: ExtensionContext): Promise<BoundaryResult> {
    if (!isSupported(ctx)) return {};
    const entries = event.context.contextEntries;
    const waiting = pending.splice(0).filter((edit) => entries.some((entry) => entry.sourceEntry.id === edit.entry_id));
    const edits = waiting.length > 0 ? waiting : await plan(moment, entries, ctx);
    return { entries: [...event.entries, ...edits.map(draft)] };
  }

  // Only here is it known that the cache has lapsed during a pause, which makes edits free.
  pi.on("before_agent_start", async (_, ctx) => {
    if (!isSupported(ctx)) return;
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

function offerRecall(pi: ExtensionAPI, name: string) {
  pi.registerTool({
    name,
    label: "Recall",
    description: "Get back the original of a shortened tool result, whose note says `agentgem recall ID`.",
    parameters: RECALL_PARAMETERS,
    async execute(_call, { id, lines, bytes, grep }, signal, _update, ctx) {
      const given = Object.entries({ lines, bytes, grep }).filter(([, value]) => value);
      const filters = given.map(([flag, value]) => `--${flag}=${value}`);
      const whole = await agentgem(["recall", ...filters, "--", id], "", GUARD_TIMEOUT_MS, signal);
      const cut = `\n[Cut at ${LARGEST_RECALL} characters. Ask for the rest with lines, bytes or grep.]`;
      const text = whole.length > LARGEST_RECALL ? whole.slice(0, LARGEST_RECALL) + cut : whole;
      const images = filters.length === 0 ? imagesOf(id, ctx) : [];
      return { content: [{ type: "text", text: text || "(no text)" }, ...images], details: undefined };
    },
  });
}

/** The brief that is due, if any, and a line for the user. */
async function fetchBrief(event: CarryEvent): Promise<{ brief: string; notice: string } | undefined> {
  try {
    const answer = await agentgem(["hook", "--carry", "--agent", "pi"], JSON.stringify(event), HOOK_TIMEOUT_MS);
    const { brief, notice } = JSON.parse(answer);
    return typeof brief === "string" && typeof notice === "string" ? { brief, notice } : undefined;
  } catch {
    return undefined;
  }
}

function briefMessage(content: string) {
  return { customType: BRIEF_TYPE, content, display: false };
}

function isBrief(message: Message): boolean {
  return message.role === "custom" && message.customType === BRIEF_TYPE;
}

/**
 * Keeps only the newest brief, since the recent messages that outlive a compaction may hold an earlier one.
 * It goes right after Pi's summary, saved or not, so that saving it does not disturb the prompt cache.
 */
function withOneBrief(messages: Message[], unsaved: string | undefined): Message[] {
  const brief: Message | undefined = unsaved
    ? { role: "custom", timestamp: Date.now(), ...briefMessage(unsaved) }
    : messages.findLast(isBrief);
  const others = messages.filter((message) => !isBrief(message));
  const summary = others.findIndex((message) => message.role === "compactionSummary");
  return brief && summary >= 0 ? others.toSpliced(summary + 1, 0, brief) : messages;
}

function carry(pi: ExtensionAPI) {
  /**
   * The brief of an automatic compaction, until it can go into the session. Sent at once, it could start a turn that
   * nobody asked for, or land after the last answer, which `pi --print` then would not print.
   */
  let unsaved: string | undefined;
  let isNoticeShown = false;

  async function receive(event: CarryEvent, ctx: ExtensionContext) {
    const answer = isSupported(ctx) ? await fetchBrief(event) : undefined;
    if (!answer) return;
    unsaved = answer.brief;
    // Not `notify`, since Pi wipes the chat when a compaction ends. This stays until the next prompt.
    ctx.ui.setWidget(BRIEF_TYPE, [answer.notice]);
    isNoticeShown = true;
  }

  function save() {
    if (unsaved) pi.sendMessage(briefMessage(unsaved), { triggerTurn: false });
    unsaved = undefined;
  }

  pi.on("session_compact", async ({ reason }, ctx) => {
    const log = ctx.sessionManager.getSessionFile();
    if (!log) return;
    await receive({ event: "compacted", log }, ctx);
    if (reason === "manual") save();
  });
  pi.on("session_start", async ({ reason, previousSessionFile: previous }, ctx) => {
    // A session with a parent was made by another extension, which chooses what it starts with.
    if (reason !== "new" || !previous || ctx.sessionManager.getHeader()?.parentSession) return;
    await receive({ event: "fresh", log: ctx.sessionManager.getSessionFile(), previous }, ctx);
    save();
  });
  pi.on("input", (_, ctx) => {
    if (isNoticeShown) ctx.ui.setWidget(BRIEF_TYPE, undefined);
    isNoticeShown = false;
  });
  pi.on("context_with_system", ({ messages }) => ({ messages: withOneBrief(messages, unsaved) }));
  pi.on("turn_end", ({ toolResults }) => (toolResults.length > 0 ? save() : undefined));
  pi.on("before_agent_start", save);
  pi.on("session_shutdown", save);
  // An unsaved brief is of the branch that was left.
  pi.on("session_tree", () => {
    unsaved = undefined;
  });
}

/** Tells what the log does not. Pi never waits for it. */
function reportState(pi: ExtensionAPI) {
  let lastReport: Promise<unknown> = Promise.resolve();

  /** With no `activity`, the log tells it again. */
  function report(ctx: ExtensionContext, activity?: Activity) {
    const log = ctx.sessionManager.getSessionFile();
    if (!log) return;
    const input = JSON.stringify({ log, activity, pid: process.pid });
    const send = () => agentgem(["hook", "--state", "--agent", "pi"], input, HOOK_TIMEOUT_MS);
    lastReport = lastReport.then(send).catch(() => {});
  }

  pi.on("session_start", (_, ctx) => report(ctx, "awaits_prompt"));
  pi.on("ui_prompt_start", ({ kind }, ctx) => report(ctx, kind === "confirm" ? "awaits_permission" : "awaits_answer"));
  pi.on("ui_prompt_end", (_, ctx) => report(ctx));
  pi.on("session_shutdown", ({ reason }, ctx) => (reason === "reload" ? undefined : report(ctx, "ended")));
}

export default function (pi: ExtensionAPI) {
  pi.on("session_start", (_, ctx) => warnOfAge(ctx));
  reportState(pi);
  if (CARRY) carry(pi);
  if (!GUARD) return;
  guard(pi);
  offerRecall(pi, "agentgem_recall");
  // Earlier sessions know the tool as `recall`, but so are other extensions' tools called, and on a clash Pi does not
  // start. This event comes once every extension has loaded and has heard of the session's start.
  pi.on("resources_discover", () => {
    if (!pi.getAllTools().some((tool) => tool.name === "recall")) offerRecall(pi, "recall");
  });
}
