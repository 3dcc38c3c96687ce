// The server makes `constants.js` from its own values, in `src/constants.rs`.

/** Each agent's title by its name, in the order to show them in. */
export const AGENTS: Record<string, string>;
export const CATEGORIES: Record<Answers.Category, string>;
export const CULPRITS: Record<Answers.CulpritKind, string>;
/** How long a session counts as live, in milliseconds. */
export const LIVE_FOR: number;
/** No forecast is good for more turns than this. */
export const MAX_FORECAST: number;
