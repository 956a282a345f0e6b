import type { Schema } from "../../platform/object-sql.ts";

/** object-tables.ts says what the columns mean. Each index entry is billed as a row, so most indexes are partial. */
const VERSION_1 = `
CREATE TABLE progress (id INTEGER PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE links (
  id INTEGER PRIMARY KEY,
  url TEXT NOT NULL UNIQUE,
  search_text TEXT NOT NULL,
  leads_to TEXT,
  cited_at INTEGER,
  place_count INTEGER NOT NULL,
  is_listed INTEGER NOT NULL,
  is_ignored INTEGER NOT NULL,
  left_at INTEGER,
  is_registered INTEGER NOT NULL,
  is_wanted INTEGER AS (left_at IS NULL AND (is_listed OR NOT is_ignored)),
  is_watched INTEGER AS (is_wanted AND is_registered),
  watched_at INTEGER NOT NULL,
  due_at INTEGER,
  recheck_at INTEGER,
  looked_at INTEGER NOT NULL,
  condition TEXT NOT NULL,
  health TEXT NOT NULL,
  result TEXT,
  suggestions TEXT NOT NULL,
  history TEXT NOT NULL,
  reported TEXT,
  is_dismissed INTEGER NOT NULL,
  note TEXT,
  list TEXT AS (iif(is_dismissed, 'dismissed', condition)),
  is_problem INTEGER AS (is_watched AND list NOT IN ('working', 'untested', 'unverified', 'dismissed')),
  news_type TEXT,
  news_at INTEGER,
  news_kind TEXT AS (CASE
    WHEN news_type = 'link.removed' THEN iif(left_at IS NULL, NULL, 'fixed')
    WHEN news_type = 'link.recovered' THEN iif(is_watched AND list = 'working', 'fixed', NULL)
    WHEN news_type IS NOT NULL AND is_problem THEN 'new'
  END)
) STRICT;
CREATE INDEX links_by_list ON links (list, url) WHERE is_watched AND list <> 'working';
CREATE INDEX links_due ON links (due_at) WHERE is_watched AND due_at IS NOT NULL;
CREATE INDEX links_to_recheck ON links (recheck_at) WHERE recheck_at IS NOT NULL;
CREATE INDEX links_to_register ON links (is_wanted) WHERE is_wanted <> is_registered;
CREATE INDEX links_left ON links (left_at) WHERE left_at IS NOT NULL;
CREATE INDEX links_with_news ON links (news_kind, news_at, url) WHERE news_kind IS NOT NULL;

CREATE TABLE tallies (list TEXT, health TEXT, count INTEGER NOT NULL, PRIMARY KEY (list, health)) STRICT, WITHOUT ROWID;

-- A link is neither inserted nor deleted while it is watched.
CREATE TRIGGER links_tally AFTER UPDATE ON links
WHEN (OLD.is_watched, OLD.list, OLD.health ->> 'state') IS NOT (NEW.is_watched, NEW.list, NEW.health ->> 'state')
BEGIN
  UPDATE tallies SET count = count - 1
  WHERE OLD.is_watched AND list = OLD.list AND health = coalesce(OLD.health ->> 'state', 'undecided');
  INSERT INTO tallies SELECT NEW.list, coalesce(NEW.health ->> 'state', 'undecided'), 1 WHERE NEW.is_watched
  ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TABLE pages (
  id INTEGER PRIMARY KEY,
  url TEXT NOT NULL,
  document_id TEXT NOT NULL,
  title TEXT,
  search_text TEXT NOT NULL,
  is_sitemap INTEGER NOT NULL,
  is_partial INTEGER NOT NULL,
  read_at INTEGER,
  set_ids TEXT NOT NULL,
  link_count INTEGER NOT NULL,
  problem_count INTEGER NOT NULL,
  UNIQUE (url, document_id)
) STRICT;
CREATE UNIQUE INDEX pages_by_document ON pages (document_id) WHERE document_id <> '';
CREATE INDEX pages_with_problems ON pages (-problem_count, url, document_id) WHERE problem_count > 0;

CREATE TABLE link_sets (id INTEGER PRIMARY KEY, hash INTEGER NOT NULL, entries TEXT NOT NULL) STRICT;
CREATE INDEX link_sets_by_hash ON link_sets (hash);
CREATE TABLE set_links (link_id INTEGER, set_id INTEGER, PRIMARY KEY (link_id, set_id)) STRICT, WITHOUT ROWID;
CREATE TABLE page_sets (
  set_id INTEGER,
  page_id INTEGER,
  lines TEXT NOT NULL,
  is_missed INTEGER NOT NULL,
  PRIMARY KEY (set_id, page_id)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER links_count_on_pages AFTER UPDATE ON links WHEN OLD.is_problem <> NEW.is_problem
BEGIN
  UPDATE pages SET problem_count = problem_count + NEW.is_problem - OLD.is_problem
  WHERE id IN (SELECT page_id FROM set_links CROSS JOIN page_sets USING (set_id) WHERE link_id = NEW.id);
END;

CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  type TEXT NOT NULL,
  at INTEGER NOT NULL,
  url TEXT NOT NULL,
  reason TEXT,
  status INTEGER,
  error TEXT
) STRICT;
`;

export const MONITOR_SCHEMA: Schema = {
  name: "monitor",
  steps: [VERSION_1, "ALTER TABLE pages ADD COLUMN version TEXT"],
};
