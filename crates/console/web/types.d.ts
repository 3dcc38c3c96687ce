// The page's own types. Those of the server's answers are in answers.d.ts.

type Child = Node | string | null | undefined | false;

/** Where the reader was on a page. Elements are named by their keys. */
interface Place {
  scroll: number;
  /** A row in view, and how far down it was. */
  anchor?: { key: string; top: number };
  focus?: string;
  /** Among the elements with that key. */
  focusIndex: number;
  openFolds: string[];
}

/** One occasion to draw a page. */
interface Occasion {
  parameters: URLSearchParams;
  /** Whether the server may know something new. */
  hasNews: boolean;
  /** Is set when the reader has just come to the address, with the place if that is a return. */
  arrival?: { place?: Place };
  /** Asks the server. It fails once a newer address has taken this one's place. */
  ask<T>(route: string, parameters?: Record<string, string | number>): Promise<T>;
}

/** What one path shows. */
interface Page {
  element: HTMLElement;
  draw(occasion: Occasion): Promise<void>;
  /** After the draw for an arrival, goes to what the address points at. Returns whether it did. */
  follow?(): boolean;
  /** Whether a change in this session is news to the page. Without it, every change is. */
  caresFor?(session: Answers.Session): boolean;
  /** The least time between two draws for news, in milliseconds. */
  rest?: number;
}

/** What the lower part of a session's page can show. */
interface View {
  element: HTMLElement;
  /** The report is another object whenever the session may have changed. */
  draw(occasion: Occasion, report: Answers.Report): Promise<void>;
  follow?: Page["follow"];
}
