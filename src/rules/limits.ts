/** The figures that Doorknock promises and enforces. Pages and docs quote them from here. */

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const POLITENESS = {
  /** From a host's answer to our next request. */
  gapMs: SECOND_MS,
  domainRequestsPerSecond: 10,
  /** To one host, from one account that has not proven control of it. */
  dailyRequestsPerHost: 5000,
  /** A longer Retry-After is not waited for: the host's waiting links are reported as blocked. */
  longestWaitMs: 30 * SECOND_MS,
  longestQuietMs: HOUR_MS,
  retryDelayMs: 3 * SECOND_MS,
  /** From a host's first failed link to its second try in a long check: longer than a restart usually takes. */
  secondTryMs: 35 * SECOND_MS,
  /** The least pauses after 429s in a row. Together they outlast a limit by the minute, and the last is not waited for. */
  backoffsMs: [3 * SECOND_MS, 8 * SECOND_MS, 20 * SECOND_MS, 30 * SECOND_MS, 5 * MINUTE_MS],
  /** After this many links in a row with no answer, the host's waiting links are not asked. */
  silentLinks: 3,
  headersTimeoutMs: 10 * SECOND_MS,
  bodyTimeoutMs: 20 * SECOND_MS,
} as const;

export const LIMITS = {
  /** Decoded bytes of one page. */
  pageBytes: 15 * 1024 * 1024,
  /** In one page or list. */
  links: 20_000,
  /** Of one account. Its monitors' checks are not counted. */
  runningChecks: 50,
  urlsPerHealthQuery: 1000,
  urlLength: 8 * 1024,
  redirects: 20,
  sourcesPerLink: 100,
  labelLength: 120,
  errorBodyBytes: 16 * 1024,
} as const;

export const CRAWL = { defaultPages: 1000, mostPages: 100_000 } as const;

export const PROOF = { lastsMs: 30 * DAY_MS, renewAfterMs: 7 * DAY_MS, retryAfterMs: DAY_MS } as const;
