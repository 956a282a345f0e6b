-- A change that an account may want to hear of. Ids only grow, so whoever is told keeps the last id as its place.
CREATE TABLE notices (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
  monitor_id TEXT,
  type TEXT NOT NULL,
  data TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX notices_by_account ON notices (account_id);

-- Only an address that has answered its challenge gets a row here.
CREATE TABLE webhooks (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
  url TEXT NOT NULL,
  -- A JSON array of notice types.
  events TEXT NOT NULL,
  secret TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- The last notice that has been put in its outbox or passed over.
  told_through INTEGER NOT NULL,
  -- Null while there is nothing to send.
  due_at INTEGER,
  -- Failed attempts in a row, the time of the first, and the end of the pause after the last.
  failures INTEGER NOT NULL DEFAULT 0,
  failing_since INTEGER,
  paused_until INTEGER NOT NULL DEFAULT 0,
  disabled_reason TEXT,
  UNIQUE (account_id, url)
) STRICT, WITHOUT ROWID;
CREATE INDEX webhooks_due ON webhooks (due_at) WHERE due_at IS NOT NULL;

-- Carries a challenge's outcome from the gate to the request that waits for it.
CREATE TABLE challenges (
  token TEXT PRIMARY KEY,
  created_at INTEGER NOT NULL,
  is_over INTEGER NOT NULL DEFAULT 0,
  failure TEXT
) STRICT, WITHOUT ROWID;

-- The webhooks' outbox, and the record of what was sent. A delivery is numbered after its first notice.
CREATE TABLE deliveries (
  webhook_id TEXT NOT NULL REFERENCES webhooks (id) ON DELETE CASCADE,
  notice_id INTEGER NOT NULL,
  id TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed')),
  attempts INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  attempted_at INTEGER,
  status INTEGER,
  error TEXT,
  body TEXT NOT NULL,
  PRIMARY KEY (webhook_id, notice_id)
) STRICT;
CREATE INDEX deliveries_pending ON deliveries (webhook_id, attempts, notice_id, due_at) WHERE state = 'pending';

-- An e-mail address's consent to hear from one account, whichever of its monitors name the address.
CREATE TABLE subscribers (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
  email TEXT NOT NULL COLLATE NOCASE,
  -- Known to the mailbox alone: the account never sees it.
  token TEXT NOT NULL UNIQUE,
  state TEXT NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'confirmed', 'unsubscribed')),
  invited_at INTEGER NOT NULL,
  -- The last notice that a digest has covered or passed over, and when the last digest was written.
  told_through INTEGER NOT NULL DEFAULT 0,
  told_at INTEGER NOT NULL DEFAULT 0,
  -- Null while there is nothing to tell.
  due_at INTEGER,
  UNIQUE (account_id, email)
) STRICT, WITHOUT ROWID;
CREATE INDEX subscribers_due ON subscribers (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX subscribers_pending ON subscribers (invited_at) WHERE state = 'pending';

CREATE TABLE recipients (
  monitor_id TEXT NOT NULL REFERENCES monitors (id) ON DELETE CASCADE,
  subscriber_id TEXT NOT NULL REFERENCES subscribers (id) ON DELETE CASCADE,
  PRIMARY KEY (monitor_id, subscriber_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX recipients_by_subscriber ON recipients (subscriber_id);

-- A refusal and an unanswered invitation are remembered, so that adding the address again sends it nothing.
CREATE TRIGGER recipients_forget_address AFTER DELETE ON recipients
BEGIN
  DELETE FROM subscribers WHERE id = OLD.subscriber_id AND state = 'confirmed'
    AND NOT EXISTS (SELECT 1 FROM recipients WHERE subscriber_id = OLD.subscriber_id);
END;

-- The secret address of an account's overview page.
CREATE TABLE overviews (
  account_id TEXT PRIMARY KEY REFERENCES accounts (id) ON DELETE CASCADE,
  token TEXT NOT NULL UNIQUE
) STRICT, WITHOUT ROWID;

-- Where a monitor's report lists a link. A link that simply works is listed nowhere, and costs no index entry.
ALTER TABLE watches ADD COLUMN listed_as TEXT GENERATED ALWAYS AS (CASE
  WHEN is_dismissed THEN 'dismissed'
  WHEN health = 'failing' AND reported = 'link.broken' THEN 'broken'
  WHEN health <> 'alive' THEN health
  WHEN verdict = 'broken' THEN 'fragment'
  WHEN verdict <> 'ok' THEN 'unverified'
END);
CREATE INDEX watches_listed ON watches (monitor_id, listed_as, url) WHERE listed_as IS NOT NULL;
