-- By kind, what came of each repair that took a request: {"https": {"url": …}, "archive": {"obstacle": …}}.
ALTER TABLE links ADD COLUMN repairs TEXT;
-- Null until a check's repairs have begun. Then the last origin whose https twins have been handed out.
ALTER TABLE checks ADD COLUMN repairs_after TEXT;

CREATE TABLE hosts_without_https (
  -- With its port, if that is not the usual one.
  host TEXT PRIMARY KEY,
  expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX hosts_without_https_by_expiry ON hosts_without_https (expires_at);

-- What the Wayback Machine has said. An empty owner means everyone.
CREATE TABLE archive_copies (
  address TEXT NOT NULL,
  -- A Wayback timestamp, or empty when no date was given.
  cited TEXT NOT NULL,
  owner TEXT NOT NULL,
  -- Null when there is none.
  copy TEXT,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (address, cited, owner)
) STRICT, WITHOUT ROWID;
CREATE INDEX archive_copies_by_expiry ON archive_copies (expires_at);

CREATE TABLE rewrites (
  id TEXT PRIMARY KEY,
  -- Null for the operator's.
  account_id TEXT REFERENCES accounts (id) ON DELETE CASCADE,
  -- The old address's host, with its port if it names one.
  host TEXT NOT NULL,
  old TEXT NOT NULL,
  new TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX rewrites_by_host ON rewrites (host, old, coalesce(account_id, ''));
CREATE INDEX rewrites_by_account ON rewrites (account_id);
