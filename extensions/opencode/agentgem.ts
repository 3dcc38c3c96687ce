// Installed by `agentgem setup opencode`, which replaces this file; `--remove` deletes it.
// Carries the work over a compaction, says what a session waits for, and adds agentgem's MCP server.
// If the agentgem program fails, the session goes on as it would without it.

import { execFile } from "node:child_process";

const PROGRAM = "agentgem";
const CARRY = true;

const TIMEOUT_MS = 10_000;
const TRIES_AFTER_COMPACTION = 3;
const MAX_SESSIONS = 256;
const SERVER = { type: "local", command: [PROGRAM, "mcp"] };

type Activity = "working" | "awaits_answer" | "awaits_permission";

const ACTIVITIES: Record<string, Activity> = {
  "permission.asked": "awaits_permission",
  "permission.replied": "working",
  "question.asked": "awaits_answer",
  "question.replied": "working",
  "question.rejected": "working",
};

interface Carried {
  brief: string;
  notice: string;
}

/** The little that we use of each line's interface. The two packages that describe them cannot both be imported. */
interface EventDetails {
  sessionID?: string;
  parentID?: string;
  info?: { id: string; parentID?: string };
}

interface FirstLine {
  client: { tui: { showToast(toast: { body: { message: string; variant: "info" } }): Promise<unknown> } };
}

interface SecondLine {
  session?: {
    hook(name: string, run: (request: { sessionID: string; system: object[] }) => unknown): Promise<unknown>;
  };
  mcp: {
    transform(
      edit: (servers: { get(name: string): unknown; set(name: string, server: object): void }) => void,
    ): unknown;
  };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data?: EventDetails }> };
}

/** Gives an empty answer for any failure. */
function hook(flag: "--carry" | "--state", input: object): Promise<string> {
  return new Promise((resolve) => {
    const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL" as const };
    const child = execFile(PROGRAM, ["hook", flag, "--agent", "opencode"], options, (error, stdout) =>
      resolve(error ? "" : stdout),
    );
    child.stdin?.on("error", () => {}).end(JSON.stringify(input));
  });
}

function remember<T>(map: Map<string, T>, session: string, value: T): T {
  const [oldest] = map.keys();
  if (oldest !== undefined && map.size >= MAX_SESSIONS) map.delete(oldest);
  map.set(session, value);
  return value;
}

/** OpenCode stores no system text, so each request gets the brief anew. It stays the same, which spares the cache. */
class Briefs {
  private known = new Map<string, { brief?: string; tries: number }>();

  async of(session: string, announce?: (notice: string) => void): Promise<string | undefined> {
    const state = this.known.get(session) ?? remember(this.known, session, { tries: 1 });
    if (!CARRY || state.brief || state.tries === 0) return state.brief;
    state.tries -= 1;
    try {
      const { brief, notice }: Carried = JSON.parse(await hook("--carry", { session }));
      state.brief = brief;
      announce?.(notice);
    } catch {
      // No brief is owed, or none can be made just now.
    }
    return state.brief;
  }

  /** A revert takes back what a brief may quote. */
  observe(type: string, { sessionID }: EventDetails = {}) {
    if (sessionID && (type === "message.removed" || type.includes("revert"))) this.known.delete(sessionID);
    if (sessionID && type === "session.compacted") this.renew(sessionID);
  }

  renew(session: string) {
    remember(this.known, session, { tries: TRIES_AFTER_COMPACTION });
  }
}

/** Tells agentgem of each wait, in order. A subagent's wait is that of its session. */
class Waits {
  private parents = new Map<string, string>();
  private told: Promise<unknown> = Promise.resolve();
  private pid: number | undefined;

  constructor(pid?: number) {
    this.pid = pid;
  }

  observe(type: string, { sessionID, parentID, info }: EventDetails = {}) {
    const [id, parent] = [sessionID ?? info?.id, parentID ?? info?.parentID];
    if (!id) return;
    if (type === "session.created" && parent) remember(this.parents, id, this.parents.get(parent) ?? parent);
    if (type in ACTIVITIES) this.tell(id, ACTIVITIES[type]);
  }

  tell(id: string, activity?: Activity) {
    const input = { session: this.parents.get(id) ?? id, activity, pid: this.pid };
    this.told = this.told.then(() => hook("--state", input)).catch(() => {});
  }
}

async function server({ client }: FirstLine) {
  const [briefs, waits] = [new Briefs(), new Waits(process.pid)];
  const announce = (message: string) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  return {
    async config(config: { mcp?: Record<string, object> }) {
      config.mcp = { agentgem: SERVER, ...config.mcp };
    },
    async event({ event }: { event: { type: string; properties?: EventDetails } }) {
      briefs.observe(event.type, event.properties);
      waits.observe(event.type, event.properties);
    },
    async "chat.message"({ sessionID }: { sessionID: string }) {
      waits.tell(sessionID);
    },
    async "experimental.chat.system.transform"({ sessionID }: EventDetails, { system }: { system: string[] }) {
      const brief = sessionID && (await briefs.of(sessionID, announce));
      if (brief) system.push(brief);
    },
    async "shell.env"({ sessionID }: EventDetails, { env }: { env: Record<string, string> }) {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },
  };
}

async function setup({ session, mcp, event }: SecondLine) {
  // Late releases of 1.x call this too, with less.
  if (!session) return;
  const [briefs, waits, stop] = [new Briefs(), new Waits(), new AbortController()];
  await mcp.transform((servers) => servers.get("agentgem") ?? servers.set("agentgem", SERVER));
  await session.hook("compaction", ({ sessionID }) => briefs.renew(sessionID));
  await session.hook("context", async ({ sessionID, system }) => {
    const text = await briefs.of(sessionID);
    if (text) system.push({ type: "text", text });
  });
  const follow = async () => {
    for await (const { type, data } of event.subscribe({ signal: stop.signal })) {
      briefs.observe(type, data);
      waits.observe(type, data);
    }
  };
  follow().catch(() => {});
  return () => stop.abort();
}

export default { id: "agentgem", server, setup };
