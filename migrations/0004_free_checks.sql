-- Today's free checks. Cron deletes earlier days', and with them the only tie between a visitor and a check.
CREATE TABLE free_checks (
  day INTEGER NOT NULL,
  -- A keyed hash of the visitor's address and the day.
  visitor TEXT NOT NULL,
  check_id TEXT NOT NULL,
  PRIMARY KEY (day, visitor, check_id)
) STRICT, WITHOUT ROWID;

-- The hosts that a free check's page was asked of: the one typed, and each that it redirected to. Without www.
CREATE TABLE free_check_hosts (
  day INTEGER NOT NULL,
  host TEXT NOT NULL,
  check_id TEXT NOT NULL,
  PRIMARY KEY (day, host, check_id)
) STRICT, WITHOUT ROWID;

-- The secret in the address at which anyone can read a customer's check.
CREATE TABLE shares (
  check_id TEXT PRIMARY KEY REFERENCES checks (id) ON DELETE CASCADE,
  token TEXT NOT NULL UNIQUE
) STRICT, WITHOUT ROWID;
