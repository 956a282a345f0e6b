-- Times are milliseconds since 1970, and days are days since then, in UTC.
-- D1 bills each index entry as a row, so the large tables have no rowid and as few indexes as will do.

CREATE TABLE accounts (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  is_suspended INTEGER NOT NULL DEFAULT 0,
  daily_quota INTEGER NOT NULL,
  storage_quota INTEGER NOT NULL,
  -- links_today counts for this day alone.
  day INTEGER NOT NULL DEFAULT 0,
  links_today INTEGER NOT NULL DEFAULT 0,
  links_stored INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE api_keys (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  hash TEXT NOT NULL UNIQUE,
  ending TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX api_keys_by_account ON api_keys (account_id);

CREATE TABLE checks (
  id TEXT PRIMARY KEY,
  -- Null for a visitor's check, and for the service's own.
  account_id TEXT,
  kind TEXT NOT NULL CHECK (kind IN ('page', 'urls', 'site')),
  target TEXT,
  -- Where the target's redirects ended.
  final_url TEXT,
  terms TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'failed', 'cancelled')),
  error TEXT,
  cut_short TEXT,
  left_out INTEGER NOT NULL DEFAULT 0,
  total INTEGER NOT NULL DEFAULT 0,
  ok INTEGER NOT NULL DEFAULT 0,
  broken INTEGER NOT NULL DEFAULT 0,
  blocked INTEGER NOT NULL DEFAULT 0,
  unknown INTEGER NOT NULL DEFAULT 0,
  skipped INTEGER NOT NULL DEFAULT 0,
  pending INTEGER GENERATED ALWAYS AS (total - ok - broken - blocked - unknown - skipped),
  idempotency_key TEXT,
  request_hash TEXT,
  created_at INTEGER NOT NULL,
  -- When its busiest host's links can be through, a second apart.
  due_at INTEGER NOT NULL DEFAULT 0,
  -- The last sign of life, and how often the sweep has sent its work again since the last result.
  moved_at INTEGER NOT NULL,
  resends INTEGER NOT NULL DEFAULT 0,
  ended_at INTEGER,
  is_followed_up INTEGER NOT NULL DEFAULT 0,
  expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX checks_by_account ON checks (account_id, created_at, id) WHERE account_id IS NOT NULL;
CREATE UNIQUE INDEX checks_by_key ON checks (account_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX checks_open ON checks (state) WHERE is_followed_up = 0;
CREATE INDEX checks_by_expiry ON checks (expires_at);

CREATE TRIGGER checks_use_quota AFTER UPDATE OF total ON checks
WHEN NEW.account_id IS NOT NULL AND NEW.total > OLD.total
BEGIN
  UPDATE accounts
  SET links_stored = links_stored + NEW.total - OLD.total,
      links_today = iif(day = NEW.moved_at / 86400000, links_today, 0) + NEW.total - OLD.total,
      day = NEW.moved_at / 86400000
  WHERE id = NEW.account_id;
END;

CREATE TRIGGER checks_free_quota AFTER DELETE ON checks
BEGIN
  UPDATE accounts SET links_stored = links_stored - OLD.total WHERE id = OLD.account_id;
END;

CREATE TABLE links (
  check_id TEXT NOT NULL,
  url TEXT NOT NULL,
  -- Null, like result, while the link is pending.
  verdict TEXT,
  cited_at INTEGER,
  source_count INTEGER NOT NULL,
  result TEXT,
  sources TEXT NOT NULL,
  PRIMARY KEY (check_id, url)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_with_problems ON links (check_id, verdict, url) WHERE verdict <> 'ok';

-- A check's open work other than its pending links, such as reading its page.
CREATE TABLE tasks (
  check_id TEXT NOT NULL REFERENCES checks (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  errand TEXT NOT NULL,
  PRIMARY KEY (check_id, key)
) STRICT, WITHOUT ROWID;

-- Answers that were ok, for use by later checks. An empty owner means everyone.
CREATE TABLE answers (
  url TEXT NOT NULL,
  depth TEXT NOT NULL,
  owner TEXT NOT NULL,
  checked_at INTEGER NOT NULL,
  result TEXT NOT NULL,
  PRIMARY KEY (url, depth, owner)
) STRICT, WITHOUT ROWID;

CREATE TABLE host_spending (
  day INTEGER NOT NULL,
  account TEXT NOT NULL,
  host TEXT NOT NULL,
  requests INTEGER NOT NULL,
  PRIMARY KEY (day, account, host)
) STRICT, WITHOUT ROWID;
CREATE INDEX host_spending_heavy ON host_spending (day) WHERE requests >= 1000;

-- Lanes whose waiting work the gates must drop. The lane '*' is the operator's stop, and has no end.
CREATE TABLE halts (
  lane TEXT PRIMARY KEY,
  until INTEGER
) STRICT, WITHOUT ROWID;

-- Where a job that walks a table a little each minute has got to.
CREATE TABLE bookmarks (
  job TEXT PRIMARY KEY,
  position TEXT NOT NULL
) STRICT, WITHOUT ROWID;
