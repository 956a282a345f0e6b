-- A monitor's links, pages and events now live in its own object, which takes over the old rows when first opened.
-- `watches` stays as the index of who watches a URL. Its due_at now tells a monitor that a link's health has changed.

CREATE TABLE monitor_summaries (
  monitor_id TEXT PRIMARY KEY REFERENCES monitors (id) ON DELETE CASCADE,
  -- Names the account and the source, so that a source that is posted twice at once makes one monitor.
  source_key TEXT,
  metadata TEXT NOT NULL DEFAULT '{}',
  is_paused INTEGER NOT NULL DEFAULT 0,
  -- What its object last published. Null until the object has taken over its old rows.
  published TEXT,
  -- The size of its next batch of tests, by which cron spreads the work.
  due_links INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX monitor_summaries_by_source ON monitor_summaries (source_key) WHERE source_key IS NOT NULL;

-- A monitor's counts at the end of each day on which they changed.
CREATE TABLE monitor_trends (
  monitor_id TEXT NOT NULL REFERENCES monitors (id) ON DELETE CASCADE,
  day INTEGER NOT NULL,
  tally TEXT NOT NULL,
  PRIMARY KEY (monitor_id, day)
) STRICT, WITHOUT ROWID;

-- Earlier days were counted by health alone.
INSERT INTO monitor_trends
SELECT monitor_id, day, json_object(
  'counts', json_object('total', total, 'alive', alive, 'failing', failing, 'dead', dead, 'unreachable', unreachable,
                        'undecided', total - alive - failing - dead - unreachable - dismissed, 'dismissed', dismissed),
  'lists', json_object('broken', 0, 'down', 0, 'dead', dead, 'fragment', 0, 'unconfirmed', failing,
                       'unreachable', unreachable, 'unanswered', 0,
                       'unverified', total - alive - failing - dead - unreachable - dismissed,
                       'dismissed', dismissed, 'untested', 0, 'working', alive))
FROM monitor_days;

-- When an address was put on a monitor's list. One without a row here was added by release 0.1.0.
CREATE TABLE recipient_starts (
  subscriber_id TEXT NOT NULL,
  monitor_id TEXT NOT NULL,
  added_at INTEGER NOT NULL,
  after_notice INTEGER NOT NULL,
  awaits_summary INTEGER NOT NULL DEFAULT 1,
  PRIMARY KEY (subscriber_id, monitor_id),
  FOREIGN KEY (monitor_id, subscriber_id) REFERENCES recipients ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
