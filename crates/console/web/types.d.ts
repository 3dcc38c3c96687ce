// The parts of the server's answers that the page reads.

type Verdict = "bounded" | "mixed" | "bloated";
type Finding = { id: string; weight: number; detail: string; advice?: string };
type Judgement = { score: number; verdict: Verdict; factors: Finding[] };
type Point = { turn: number; at: string | null; tokens: number; limit: number; score: number; verdict: Verdict };

interface Session {
  id: string;
  agent: string;
  title: string | null;
  project: string | null;
  branch: string | null;
  model: string | null;
  last_active: string;
  turns: number;
  drift_score: number;
  context: {
    tokens: number | null;
    limit: number;
    limit_source: string;
    estimated: boolean;
    turns_left: number | null;
  };
  now: Judgement;
  worst: Judgement & { turn: number };
  advice: string | null;
  sketch: number[];
}

interface SessionReport extends Session {
  curve: Point[];
  epochs: number[];
  nudges: { turn: number; verdict: Verdict }[];
  episodes: { from: number; to: number; area: string | null }[];
  cut: { turn: number; saved_tokens: number } | null;
  jumps: { turn: number; tokens: number; cause: string; label: string }[];
  markers: { turn: number; kind: string; label: string }[];
  process: { score: number; label: string; findings: Finding[] };
  skipped_lines: number;
}

type Source = { saved_tokens: number; count: number; estimated: boolean };
type Saved = { savings: Source & { by_source: Record<string, Source> }; compaction_freed_tokens: number };
type Contents = Saved & { tokens: number | null; categories: { name: string; tokens: number }[] };
type Entry = { turn: number; kind: string; label: string; text: string; failed: boolean };
type Hit = {
  agent: string;
  session: string;
  project: string | null;
  turn: number;
  at: string;
  kind: string;
  snippet: string;
  highlights: [number, number][];
};
type Phase = {
  activity: string;
  from: number;
  to: number;
  tokens: number;
  prompt: string | null;
  tools: { name: string; calls: number }[];
  skills: string[];
};
type Tally = {
  input: number;
  output: number;
  cache_write: number;
  cache_read: number;
  cost_usd: number | null;
  requests: number;
  invocations: number;
};
type Usage = { from: string | null; totals: Tally; unpriced_models: string[]; rows: (Tally & { key: string })[] };
type ProjectCard = {
  project: string | null;
  sessions: number;
  score: number;
  process_score: number;
  verdicts: Record<Verdict, number>;
};
type Insight = {
  title: string;
  tokens: number;
  cost_usd: number;
  sessions: number;
  fix: string;
  evidence: { agent: string; session: string; project: string | null; turn: number; detail: string }[];
};

type Child = Node | string | null | undefined | false;

/** What one address shows. */
interface Page {
  element: HTMLElement;
  /** Draws the page for the address's parameters, both when they change and when there is news. */
  draw(parameters: URLSearchParams, hasNews: boolean): Promise<void>;
  /** Whether a change in this session is news to the page. Without it, every change is. */
  follows?(session: Session): boolean;
  /** The least time between two draws for news, in milliseconds. */
  rest?: number;
}
