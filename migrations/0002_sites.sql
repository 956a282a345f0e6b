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
  -- What cron found instead, the last time that it looked.
  renewal_failure TEXT,
  -- The customer's last attempt at a proof, once it has ended.
  attempt_method TEXT,
  attempt_at INTEGER,
  attempt_failure TEXT,
  UNIQUE (account_id, host)
) STRICT, WITHOUT ROWID;
CREATE INDEX sites_by_domain ON sites (domain);
CREATE INDEX sites_to_renew ON sites (renew_at) WHERE renew_at IS NOT NULL;

-- The tables below hold a running crawl's state, and are emptied when it ends.

CREATE TABLE crawls (
  check_id TEXT PRIMARY KEY REFERENCES checks (id) ON DELETE CASCADE,
  -- The places that were taken, and those of them that brought no new page.
  pages INTEGER NOT NULL DEFAULT 0,
  given_back INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE crawl_pages (
  check_id TEXT NOT NULL REFERENCES checks (id) ON DELETE CASCADE,
  url TEXT NOT NULL,
  -- The kind of series that it was first met in, and how many steps of it were counted on the way.
  series TEXT,
  run INTEGER NOT NULL DEFAULT 0,
  -- Whether it has one of the crawl's maxPages.
  is_admitted INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (check_id, url)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER crawl_pages_count AFTER UPDATE OF is_admitted ON crawl_pages WHEN NEW.is_admitted > OLD.is_admitted
BEGIN
  UPDATE crawls SET pages = pages + 1 WHERE check_id = NEW.check_id;
END;

-- What each request to the site came to, so that none is made twice. Anchors are kept as hashes only.
CREATE TABLE crawl_outcomes (
  check_id TEXT NOT NULL REFERENCES checks (id) ON DELETE CASCADE,
  request TEXT NOT NULL,
  outcome TEXT NOT NULL,
  PRIMARY KEY (check_id, request)
) STRICT, WITHOUT ROWID;
