-- An account's claim to a host.
CREATE TABLE sites (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
  host TEXT NOT NULL,
  token TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- How it was last proven, and until when that holds.
  method TEXT,
  proven_until INTEGER,
  -- What the proof covers, as a JSON array: 'example.org' is that host, '.example.org' also all under it.
  scopes TEXT NOT NULL DEFAULT '[]',
  -- The registrable domain.
  domain TEXT NOT NULL,
  -- When cron next looks for the token.
  renew_at INTEGER,
  -- The last attempt at a proof.
  attempt_id TEXT,
  attempt_failure TEXT,
  UNIQUE (account_id, host)
) STRICT, WITHOUT ROWID;
CREATE INDEX sites_by_domain ON sites (domain);
CREATE INDEX sites_to_renew ON sites (renew_at) WHERE renew_at IS NOT NULL;

-- The addresses of a site that a running crawl has met. Deleted when the crawl ends.
CREATE TABLE crawled (
  check_id TEXT NOT NULL REFERENCES checks (id) ON DELETE CASCADE,
  address TEXT NOT NULL,
  -- Null until it has been fetched.
  result TEXT,
  -- Short hashes of its anchors, so that fragments are judged without keeping any of the page.
  anchors TEXT,
  PRIMARY KEY (check_id, address)
) STRICT, WITHOUT ROWID;

CREATE TABLE crawls (
  check_id TEXT PRIMARY KEY REFERENCES checks (id) ON DELETE CASCADE,
  -- Pages that have been read, or are about to be.
  pages INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
