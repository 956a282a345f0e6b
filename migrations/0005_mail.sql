-- The outbox. A row outlives its mail, emptied, so that the same key is not sent again.
CREATE TABLE mails (
  key TEXT PRIMARY KEY,
  recipient TEXT,
  subject TEXT,
  text TEXT,
  unsubscribe_url TEXT,
  created_at INTEGER NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  -- When to try next. Null once the mail is sent or given up.
  due_at INTEGER,
  sent_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX mails_unsent ON mails (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX mails_ended ON mails (created_at) WHERE due_at IS NULL;

-- How much of a daily limit a mailbox or a visitor has used. Names hold hashes, never addresses.
CREATE TABLE daily_counts (
  day INTEGER NOT NULL,
  name TEXT NOT NULL,
  used INTEGER NOT NULL,
  PRIMARY KEY (day, name)
) STRICT, WITHOUT ROWID;
