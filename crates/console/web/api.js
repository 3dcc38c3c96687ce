// Asks the server, and listens for its news.

const RECONNECT_AFTER = 2000;
const UNREACHABLE = "Disconnected. If this lasts, run `agentgem console` again and open the address that it prints.";

/**
 * @template T
 * @param {AbortSignal} signal
 * @param {string} route
 * @param {Record<string, string | number>} [parameters] Empty ones are left out.
 * @returns {Promise<T>}
 */
export async function ask(signal, route, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const response = await fetch(`${route}?${query}`, { signal }).catch(() => Promise.reject(new Error(UNREACHABLE)));
  const body = await response.json().catch(() => Promise.reject(new Error("The answer was cut short.")));
  signal.throwIfAborted();
  if (body.progress && response.status === 503) return ask(signal, route, parameters);
  if (!response.ok) throw new Error(body.error);
  return body;
}

/**
 * @param {(session?: Answers.Session) => void} onNews Is given no session when anything may have changed.
 * @param {(trouble: string) => void} onTrouble Is given nothing once the trouble is over.
 */
export function listen(onNews, onTrouble) {
  /** @type {EventSource | undefined} */
  let source;
  // A browser has six connections for all its tabs, so a hidden tab gives up its own.
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource("/v1/events");
    source.addEventListener("session", (event) => onNews(JSON.parse(event.data)));
    source.addEventListener("lagged", () => onNews());
    source.addEventListener("status", () => onNews());
    source.addEventListener("open", () => {
      onTrouble("");
      onNews();
    });
    source.addEventListener("error", () => {
      source?.close();
      onTrouble(UNREACHABLE);
      setTimeout(connect, RECONNECT_AFTER);
    });
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
