-- The record of the do-not-crawl list. A host is listed when any one entry covers it and does not spare it.
CREATE TABLE listings (
  -- The entry covers this host and its subdomains.
  host TEXT NOT NULL,
  -- The scopes that it leaves open, as a sorted JSON array.
  spared TEXT NOT NULL DEFAULT '[]',
  -- The registrable domain, whose gate holds the entry.
  domain TEXT NOT NULL,
  -- Null for the operator's own entry.
  report_id TEXT,
  note TEXT,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (host, spared)
) STRICT, WITHOUT ROWID;
CREATE INDEX listings_by_domain ON listings (domain);

-- Each domain whose entries have ever changed, and whether its gate has them as they are now.
CREATE TABLE listing_domains (
  domain TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  is_pushed INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX listing_domains_to_push ON listing_domains (version) WHERE is_pushed = 0;

-- Hosts that, with their subdomains, no report lists until the operator has seen it.
CREATE TABLE protected_hosts (
  host TEXT PRIMARY KEY,
  domain TEXT NOT NULL,
  note TEXT,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX protected_hosts_by_domain ON protected_hosts (domain);

CREATE TABLE reports (
  id TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('listed', 'review', 'approved', 'rejected')),
  -- The scopes that were held back for review, as a JSON array.
  held TEXT NOT NULL,
  -- Both are erased some time after handled_at.
  email TEXT,
  message TEXT,
  created_at INTEGER NOT NULL,
  handled_at INTEGER,
  digested_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX reports_by_time ON reports (created_at, id);
CREATE INDEX reports_in_review ON reports (created_at, id) WHERE state = 'review';
CREATE INDEX reports_by_digest ON reports (digested_at, created_at);
CREATE INDEX reports_to_erase ON reports (handled_at) WHERE email IS NOT NULL;

-- Of two decisions that race, this undoes the later one's whole transaction.
CREATE TRIGGER reports_are_decided_once BEFORE UPDATE OF state ON reports
WHEN OLD.state <> 'review'
BEGIN
  SELECT RAISE(ABORT, 'report-already-decided');
END;
