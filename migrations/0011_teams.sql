-- An account on a plan has the plan's quotas. One on no plan has those that the operator gave it.
CREATE TABLE plans (
  name TEXT PRIMARY KEY,
  daily_links INTEGER NOT NULL,
  stored_links INTEGER NOT NULL,
  monitors INTEGER NOT NULL,
  people INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO plans VALUES ('starter', 10000, 25000, 10, 15);

CREATE TABLE account_plans (
  account_id TEXT PRIMARY KEY REFERENCES accounts (id) ON DELETE CASCADE,
  plan TEXT NOT NULL REFERENCES plans (name)
) STRICT, WITHOUT ROWID;

-- Only an address that has been signed in with, or that the operator named, gets a row here. It is in lower case.
CREATE TABLE users (
  id TEXT PRIMARY KEY,
  email TEXT NOT NULL UNIQUE,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A team is an account and its members.
CREATE TABLE members (
  account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  role TEXT NOT NULL CHECK (role IN ('owner', 'member', 'guest')),
  -- What a guest may read, as a JSON array.
  monitor_ids TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (account_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_user ON members (user_id);

CREATE TABLE team_invitations (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
  email TEXT NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('owner', 'member', 'guest')),
  monitor_ids TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  UNIQUE (account_id, email)
) STRICT, WITHOUT ROWID;
CREATE INDEX team_invitations_by_email ON team_invitations (email);
CREATE INDEX team_invitations_by_expiry ON team_invitations (expires_at);

-- A mailed link and its code.
CREATE TABLE sign_ins (
  link_hash TEXT PRIMARY KEY,
  email TEXT NOT NULL,
  code_hash TEXT NOT NULL,
  code_tries INTEGER NOT NULL DEFAULT 0,
  -- The path to go on to.
  destination TEXT NOT NULL,
  expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sign_ins_by_email ON sign_ins (email);
CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at);

CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  -- The team that it last showed.
  account_id TEXT,
  -- Such as 'Firefox on Linux'.
  device TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  seen_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX sessions_by_age ON sessions (seen_at);

-- What a posted form was answered, for a few minutes, so that a double click gets the same answer.
CREATE TABLE form_replies (
  key TEXT PRIMARY KEY,
  -- Encrypted with a key that only the post itself holds. Null while the first post is being handled.
  reply TEXT,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX form_replies_by_age ON form_replies (created_at);

-- Accounts that their owners have deleted, until the last of their checks and monitors is gone.
CREATE TABLE closed_accounts (
  account_id TEXT PRIMARY KEY REFERENCES accounts (id) ON DELETE CASCADE,
  closed_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A claim whose proof somebody is being guided to.
CREATE TABLE proof_guides (
  site_id TEXT PRIMARY KEY REFERENCES sites (id) ON DELETE CASCADE,
  -- The secret in the address of the page for whoever runs the site.
  token TEXT NOT NULL UNIQUE,
  -- When somebody last asked for a look. Later looks come ever more seldom.
  asked_at INTEGER NOT NULL,
  -- Null once the looks have ended.
  look_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX proof_guides_due ON proof_guides (look_at) WHERE look_at IS NOT NULL;

-- What the last look by each method found in place of the token.
CREATE TABLE proof_findings (
  site_id TEXT NOT NULL REFERENCES sites (id) ON DELETE CASCADE,
  method TEXT NOT NULL,
  failure TEXT NOT NULL,
  found_at INTEGER NOT NULL,
  PRIMARY KEY (site_id, method)
) STRICT, WITHOUT ROWID;

-- A deleted team takes its own health records with it, also of links that others still watch.
CREATE INDEX health_by_owner ON health (owner) WHERE owner <> '';
