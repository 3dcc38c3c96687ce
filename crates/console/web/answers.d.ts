// Generated from the Rust types by `UPDATE_PAGE_TYPES=1 cargo test -p query`.

declare namespace Answers {
type Activity = "exploring" | "verifying" | "editing" | "delegating";

type Address = {
/**
 * A prompt is under the turn that answers it, and turn 0 has whatever else precedes the first reply.
 */
turn: number,
/**
 * From 1; 0 for the whole turn.
 */
entry: number, };

type By = "day" | "week" | "month" | "agent" | "project" | "model" | "session" | "tool" | "skill" | "mcp";

type Category = "startup" | "instructions" | "skills" | "summary" | "brief" | "user" | "output" | "thinking" | "tool_results" | "subagents" | "injections" | "images" | "unattributed";

type CategoryShare = { name: Category, tokens: number,
/**
 * For tool results, each tool's part.
 */
tools?: Array<ToolShare>, };

type Cause = "tool" | "skill" | "subagent" | "injection" | "user" | "model";

type Choices = {
/**
 * The one that was worked in last comes first.
 */
projects: Array<string>,
/**
 * When the first session began.
 */
since: string | null, };

type Contents = { session: Session,
/**
 * Unknown between a compaction and the next reply; the lists are then empty.
 */
tokens: number | null,
/**
 * Largest first. They add up to `tokens`.
 */
categories: Array<CategoryShare>, largest: Array<LargeItem>, cache: PromptCache | null,
/**
 * The two parts below, added up.
 */
savings: Savings,
/**
 * What agents cut by themselves, with or without us.
 */
saved_by_agents: Savings, saved_by_agentgem: Savings,
/**
 * How many outputs `run` shortened outside an agent. They are among ours, with no tokens.
 */
outputs_outside_agents: number,
/**
 * What compactions took out of the context. It is no part of the savings.
 */
compaction_freed_tokens: number, skipped_ledger_rows: number, };

type Context = {
/**
 * Unknown before the first reply, and between a compaction and the next one.
 */
tokens: number | null, limit: number, limit_source: string, limit_guessed: boolean, window: number, estimated: boolean, turns_left: number | null, };

type Culprit = { kind: CulpritKind, name: string,
/**
 * Its part of the habit's tokens.
 */
tokens: number, };

type CulpritKind = "file" | "command" | "mcp_server" | "unused_skill" | "unused_mcp_server";

type Cut = {
/**
 * The first turn that a fresh session would have had.
 */
turn: number,
/**
 * What that session would not have sent again over the rest of the epoch.
 */
saved_tokens: number, };

type EntryKind = "prompt" | "text" | "thinking" | "call" | "result" | "injection" | "notice" | "break";

type Episode = { from: number, to: number, area: string | null,
/**
 * Whether its first turn answers a prompt, where a person could have cleared the context.
 */
at_prompt: boolean, };

type Finding = { id: string, weight: number, detail: string, advice: string,
/**
 * The entry that set it off.
 */
address: Address, };

type Habit = "repeated-reads" | "huge-output" | "startup-overhead" | "lapsed-cache" | "uncut-sessions";

type HabitEvidence = { agent: string, session: string, project: string | null, turn: number, address: Address, detail: string, tokens: number, };

type Handoff = { text: string, };

type Hit = { agent: string, session: string,
/**
 * The session's.
 */
title: string | null, project: string | null, turn: number, address: Address, at: string,
/**
 * `prompt`, `reply`, `call` or `result`.
 */
kind: string, snippet: string,
/**
 * Where the words are in the snippet: start and end, counted in Unicode characters from 0.
 */
highlights: Array<[number, number]>, };

type Hits = { hits: Array<Hit>, };

type Insight = { id: Habit, title: string,
/**
 * Sent because of the habit. The same tokens can count for two habits.
 */
tokens: number, cost_usd: number, sessions: number, occurrences: number, culprits: Array<Culprit>, evidence: Array<HabitEvidence>, fix: string, };

type Insights = {
/**
 * The costliest first: by dollars, and by tokens where there is no price.
 */
insights: Array<Insight>, };

type Judgement = { score: number, verdict: Verdict,
/**
 * Heaviest first.
 */
factors: Array<Finding>, };

type Jump = { turn: number, tokens: number, cause: Cause, label: string,
/**
 * Of its largest cause, which was mostly logged under the turn before.
 */
address: Address, };

type Landmark = {
/**
 * The first turn after it, which may be still to come.
 */
next_turn: number, address: Address,
/**
 * `None` for a compaction.
 */
prompt: string | null, };

type LargeItem = { category: Category, label: string, tokens: number, turn: number, address: Address, };

type Marker = { turn: number, kind: Cause, label: string, address: Address, };

type NudgeMark = { turn: number, verdict: Verdict, };

type Phase = { activity: Activity, from: number, to: number,
/**
 * The context's size at its last turn.
 */
tokens: number,
/**
 * The last of the prompts that it begins with, if there are any.
 */
prompt: string | null,
/**
 * Most used first.
 */
tools: Array<ToolUse>, skills: Array<string>, };

type Point = { turn: number, at: string | null, tokens: number, limit: number, score: number, verdict: Verdict, turns_left: number | null, };

type Process = { score: number, label: ProcessLabel, findings: Array<ProcessFinding>, };

type ProcessFinding = { id: string, turn: number, address: Address, weight: number, detail: string, };

type ProcessLabel = "disciplined" | "loose" | "chaotic";

type ProjectCard = { project: string | null,
/**
 * Oldest first, and only those with a session.
 */
weeks: Array<Week>, sessions: number,
/**
 * The mean of the sessions' worst scores.
 */
score: number,
/**
 * The share of sessions by their worst verdict.
 */
verdicts: { [key in Verdict]?: number }, process_score: number, process_label: ProcessLabel, compactions: number, };

type PromptCache = { lifetime_seconds: number, lapses_at: string,
/**
 * What the first request after that writes to the cache again.
 */
rewrite_tokens: number,
/**
 * `None` for a model with no known price.
 */
rewrite_cost_usd: number | null, };

type Report = { process: Process, skipped_lines: number, id: string, agent: string, title: string | null, project: string | null, folder: string | null, branch: string | null, model: string | null, path: string,
/**
 * Whether the log at `path` is gone, so that only the archive has the session.
 */
archived: boolean, last_active: string, state: SessionState, waiting_for: WaitingFor | null,
/**
 * When a brief of ours entered the context that the session has now.
 */
carried_over_at: string | null, turns: number, compactions: number, drift_score: number, context: Context, now: Judgement, worst: Worst, advice: string | null,
/**
 * At most 24 points of the curve, for drawing it small.
 */
sketch: Array<number>, curve: Array<Point>,
/**
 * The first turn of each epoch.
 */
epochs: Array<number>, nudges: Array<NudgeMark>, episodes: Array<Episode>, cut: Cut | null,
/**
 * Largest first.
 */
jumps: Array<Jump>, markers: Array<Marker>,
/**
 * The briefs of ours that were carried into the session.
 */
briefs: Array<Address>, };

type Saved = {
/**
 * The two parts below, added up.
 */
savings: Savings,
/**
 * What agents cut by themselves, with or without us.
 */
saved_by_agents: Savings, saved_by_agentgem: Savings,
/**
 * How many outputs `run` shortened outside an agent. They are among ours, with no tokens.
 */
outputs_outside_agents: number,
/**
 * What compactions took out of the context. It is no part of the savings.
 */
compaction_freed_tokens: number, skipped_ledger_rows: number, };

type Savings = { saved_tokens: number, count: number, largest: number, estimated: boolean, by_source: { [key in string]: SourceSavings }, };

type Scorecard = { total: number, projects: Array<ProjectCard>, };

type Session = { id: string, agent: string, title: string | null, project: string | null, folder: string | null, branch: string | null, model: string | null, path: string,
/**
 * Whether the log at `path` is gone, so that only the archive has the session.
 */
archived: boolean, last_active: string, state: SessionState, waiting_for: WaitingFor | null,
/**
 * When a brief of ours entered the context that the session has now.
 */
carried_over_at: string | null, turns: number, compactions: number, drift_score: number, context: Context, now: Judgement, worst: Worst, advice: string | null,
/**
 * At most 24 points of the curve, for drawing it small.
 */
sketch: Array<number>, };

type SessionMap = { session: Session, phases: Array<Phase>, landmarks: Array<Landmark>, };

type SessionState = "working" | "waiting" | "ended";

type Sessions = {
/**
 * How many match, whatever the limit.
 */
total: number, sessions: Array<Session>, };

type SourceSavings = { saved_tokens: number, count: number, estimated: boolean, };

type Tally = { input: number, output: number, cache_write: number, cache_read: number,
/**
 * Of the tokens that have a price; `None` if none has.
 */
cost_usd: number | null,
/**
 * Whether a log counts less output than its model wrote.
 */
cost_is_lower_bound: boolean, unpriced_tokens: number, requests: number, invocations: number, };

type ToolShare = { name: string, tokens: number, };

type ToolUse = { name: string, calls: number, };

type Transcript = {
/**
 * Those that have entries, in order.
 */
turns: Array<TranscriptTurn>, };

type TranscriptEntry = { address: Address, kind: EntryKind, label: string, text: string, failed: boolean, };

type TranscriptTurn = { number: number,
/**
 * Changes with its entries.
 */
digest: number, entries: Array<TranscriptEntry>, };

type Usage = { by: By,
/**
 * Agents delete old logs, so this is where the figures begin.
 */
from: string | null, totals: Tally, unpriced_models: Array<string>,
/**
 * How many rows there are, whatever the limit.
 */
total: number, rows: Array<UsageRow>, };

type UsageRow = {
/**
 * The day, week's Monday, month, agent, project, model, session, tool, skill or server.
 */
key: string,
/**
 * This and the next four are set in the view by session.
 */
agent: string | null, project: string | null, title: string | null, started: string | null, last_active: string | null, input: number, output: number, cache_write: number, cache_read: number,
/**
 * Of the tokens that have a price; `None` if none has.
 */
cost_usd: number | null,
/**
 * Whether a log counts less output than its model wrote.
 */
cost_is_lower_bound: boolean, unpriced_tokens: number, requests: number, invocations: number, };

type Verdict = "bounded" | "mixed" | "bloated";

type WaitingFor = "prompt" | "answer" | "permission";

type Week = {
/**
 * Its Monday.
 */
week: string, sessions: number,
/**
 * The mean of the sessions' worst scores.
 */
score: number,
/**
 * The share of sessions by their worst verdict.
 */
verdicts: { [key in Verdict]?: number }, process_score: number, process_label: ProcessLabel, compactions: number, };

type Worst = { turn: number, score: number, verdict: Verdict, factors: Array<Finding>, };
}
