CREATE TABLE monitors (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL,
  name TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('page', 'urls', 'site')),
  target TEXT,
  terms TEXT NOT NULL,
  schedule TEXT NOT NULL,
  report_token TEXT NOT NULL UNIQUE,
  badge_token TEXT NOT NULL UNIQUE,
  created_at INTEGER NOT NULL,
  -- Hidden, while its watch list is deleted a stretch at a time.
  is_deleted INTEGER NOT NULL DEFAULT 0,
  -- When cron next has something to do for it.
  wake_at INTEGER NOT NULL,
  next_run_at INTEGER NOT NULL,
  last_run_at INTEGER,
  last_check_id TEXT,
  -- When its page was last asked for, and where the redirects ended. The weekly limit goes by both.
  read_at INTEGER,
  read_url TEXT,
  -- Its one open check, and the last URL whose result has been taken from it.
  check_id TEXT,
  check_started_at INTEGER,
  taken_to TEXT NOT NULL DEFAULT '',
  source_error TEXT,
  cut_short TEXT,
  pause TEXT,
  -- Kept by the triggers on watches. A dismissed link counts under no health.
  total INTEGER NOT NULL DEFAULT 0,
  alive INTEGER NOT NULL DEFAULT 0,
  failing INTEGER NOT NULL DEFAULT 0,
  dead INTEGER NOT NULL DEFAULT 0,
  unreachable INTEGER NOT NULL DEFAULT 0,
  dismissed INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX monitors_by_account ON monitors (account_id, created_at, id) WHERE is_deleted = 0;
CREATE INDEX monitors_to_wake ON monitors (wake_at);
CREATE UNIQUE INDEX monitors_by_page ON monitors (account_id, target) WHERE kind = 'page' AND is_deleted = 0;

-- What is known of a watched URL, for all who watch it. An empty owner means everyone.
CREATE TABLE health (
  url TEXT NOT NULL,
  depth TEXT NOT NULL,
  owner TEXT NOT NULL,
  health TEXT NOT NULL,
  -- The last test.
  result TEXT NOT NULL,
  checked_at INTEGER NOT NULL,
  has_host_answered INTEGER NOT NULL,
  -- Since when its host has refused it, with no answer from that host known meanwhile.
  refused_since INTEGER,
  -- Null once it is dead.
  due_at INTEGER,
  -- The check that has claimed the test that is due.
  tester TEXT,
  PRIMARY KEY (url, depth, owner)
) STRICT, WITHOUT ROWID;

-- A link on a monitor's watch list, and what that monitor has seen of it.
CREATE TABLE watches (
  monitor_id TEXT NOT NULL,
  url TEXT NOT NULL,
  -- The host's labels in reverse, as 'org.example.www.', so that a host and all under it are one range.
  host_key TEXT,
  watched_at INTEGER NOT NULL,
  cited_at INTEGER,
  -- When the monitor next looks at it. A time in 1970 means at once.
  due_at INTEGER,
  is_dismissed INTEGER NOT NULL DEFAULT 0,
  health TEXT,
  since INTEGER,
  verdict TEXT,
  -- The last event, until the link recovers.
  reported TEXT,
  seen TEXT,
  source_count INTEGER NOT NULL DEFAULT 0,
  sources TEXT NOT NULL DEFAULT '[]',
  counted_as TEXT GENERATED ALWAYS AS (iif(is_dismissed, 'dismissed', health)),
  PRIMARY KEY (monitor_id, url)
) STRICT, WITHOUT ROWID;
CREATE INDEX watches_by_url ON watches (url);
CREATE INDEX watches_by_host ON watches (monitor_id, host_key) WHERE host_key IS NOT NULL;
CREATE INDEX watches_due ON watches (monitor_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX watches_with_problems ON watches (monitor_id, url) WHERE verdict <> 'ok';

CREATE TRIGGER watches_added AFTER INSERT ON watches
BEGIN
  UPDATE monitors SET total = total + 1 WHERE id = NEW.monitor_id;
END;

CREATE TRIGGER watches_changed AFTER UPDATE OF health, is_dismissed ON watches
WHEN NEW.counted_as IS NOT OLD.counted_as
BEGIN
  UPDATE monitors
  SET alive = alive + (NEW.counted_as IS 'alive') - (OLD.counted_as IS 'alive'),
      failing = failing + (NEW.counted_as IS 'failing') - (OLD.counted_as IS 'failing'),
      dead = dead + (NEW.counted_as IS 'dead') - (OLD.counted_as IS 'dead'),
      unreachable = unreachable + (NEW.counted_as IS 'unreachable') - (OLD.counted_as IS 'unreachable'),
      dismissed = dismissed + NEW.is_dismissed - OLD.is_dismissed
  WHERE id = NEW.monitor_id;
END;

CREATE TRIGGER watches_removed AFTER DELETE ON watches
BEGIN
  UPDATE monitors
  SET total = total - 1,
      alive = alive - (OLD.counted_as IS 'alive'),
      failing = failing - (OLD.counted_as IS 'failing'),
      dead = dead - (OLD.counted_as IS 'dead'),
      unreachable = unreachable - (OLD.counted_as IS 'unreachable'),
      dismissed = dismissed - OLD.is_dismissed
  WHERE id = OLD.monitor_id;
  DELETE FROM health WHERE url = OLD.url AND NOT EXISTS (SELECT 1 FROM watches WHERE url = OLD.url);
END;

CREATE TABLE monitor_events (
  monitor_id TEXT NOT NULL REFERENCES monitors (id) ON DELETE CASCADE,
  at INTEGER NOT NULL,
  url TEXT NOT NULL,
  type TEXT NOT NULL,
  reason TEXT,
  error TEXT,
  PRIMARY KEY (monitor_id, at, url)
) STRICT, WITHOUT ROWID;

-- A monitor's counts at the end of each day on which they changed.
CREATE TABLE monitor_days (
  monitor_id TEXT NOT NULL REFERENCES monitors (id) ON DELETE CASCADE,
  day INTEGER NOT NULL,
  total INTEGER NOT NULL,
  alive INTEGER NOT NULL,
  failing INTEGER NOT NULL,
  dead INTEGER NOT NULL,
  unreachable INTEGER NOT NULL,
  dismissed INTEGER NOT NULL,
  PRIMARY KEY (monitor_id, day)
) STRICT, WITHOUT ROWID;

-- The record of which gates are set aside, and when each host is next asked whether it still turns us away.
CREATE TABLE set_aside_hosts (
  host TEXT PRIMARY KEY,
  trial_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX set_aside_hosts_to_try ON set_aside_hosts (trial_at);

-- A monitor's checks count towards the day's links, but not as stored: the watch list has a quota of its own.
DROP TRIGGER checks_use_quota;
CREATE TRIGGER checks_use_quota AFTER UPDATE OF total ON checks
WHEN NEW.account_id IS NOT NULL AND NEW.total > OLD.total
BEGIN
  UPDATE accounts
  SET links_stored = links_stored + iif(NEW.terms ->> 'monitorId' IS NULL, NEW.total - OLD.total, 0),
      links_today = iif(day = NEW.moved_at / 86400000, links_today, 0) + NEW.total - OLD.total,
      day = NEW.moved_at / 86400000
  WHERE id = NEW.account_id;
END;

DROP TRIGGER checks_free_quota;
CREATE TRIGGER checks_free_quota AFTER DELETE ON checks
WHEN OLD.terms ->> 'monitorId' IS NULL
BEGIN
  UPDATE accounts SET links_stored = links_stored - OLD.total WHERE id = OLD.account_id;
END;
