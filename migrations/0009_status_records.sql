-- A check's links now live in its own object. `checks` stays as the summary, and the importer empties `links`,
-- `tasks`, `answers` and the crawl tables.

-- Status records fill four tables in turn, and the oldest is dropped whole: deleting rows costs as much as writing them.
CREATE TABLE status_generations (
  slot INTEGER PRIMARY KEY,
  -- The highest is being written.
  number INTEGER NOT NULL,
  -- When its first record came. Null while it is empty.
  first_at INTEGER,
  bytes INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO status_generations (slot, number) VALUES (0, 0), (1, -3), (2, -2), (3, -1);

CREATE TABLE status_records_0 (
  url TEXT NOT NULL, depth TEXT NOT NULL, owner TEXT NOT NULL, checked_at INTEGER NOT NULL, result TEXT NOT NULL,
  PRIMARY KEY (url, depth, owner)
) STRICT, WITHOUT ROWID;

CREATE TABLE status_records_1 (
  url TEXT NOT NULL, depth TEXT NOT NULL, owner TEXT NOT NULL, checked_at INTEGER NOT NULL, result TEXT NOT NULL,
  PRIMARY KEY (url, depth, owner)
) STRICT, WITHOUT ROWID;

CREATE TABLE status_records_2 (
  url TEXT NOT NULL, depth TEXT NOT NULL, owner TEXT NOT NULL, checked_at INTEGER NOT NULL, result TEXT NOT NULL,
  PRIMARY KEY (url, depth, owner)
) STRICT, WITHOUT ROWID;

CREATE TABLE status_records_3 (
  url TEXT NOT NULL, depth TEXT NOT NULL, owner TEXT NOT NULL, checked_at INTEGER NOT NULL, result TEXT NOT NULL,
  PRIMARY KEY (url, depth, owner)
) STRICT, WITHOUT ROWID;
