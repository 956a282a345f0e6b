-- A key with no row here can do all that its account can.
CREATE TABLE key_limits (
  key_id TEXT PRIMARY KEY REFERENCES api_keys (id) ON DELETE CASCADE,
  is_read_only INTEGER NOT NULL,
  site TEXT
) STRICT, WITHOUT ROWID;

-- Requests that came with an Idempotency-Key, for a day.
CREATE TABLE idempotent_requests (
  -- A keyed hash of the caller and the Idempotency-Key.
  id TEXT PRIMARY KEY,
  request_hash TEXT NOT NULL,
  -- Null while the request is under way. It is encrypted, since it can hold a new key or secret.
  reply TEXT,
  expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX idempotent_requests_by_expiry ON idempotent_requests (expires_at);
