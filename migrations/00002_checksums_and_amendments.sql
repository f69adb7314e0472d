-- +goose Up
-- The store fills row_checksum and row_pack in the same transaction, since SQL cannot compute them.

CREATE TEMP TABLE earlier_run AS SELECT * FROM run;

DROP TABLE run;

CREATE TABLE run ( -- never deleted; retracting one deletes its facts
  id INTEGER PRIMARY KEY,
  benchmark INTEGER NOT NULL REFERENCES benchmark,
  uid TEXT NOT NULL UNIQUE, -- survives merge, so merging twice adds nothing
  at TEXT NOT NULL,
  command TEXT NOT NULL CHECK (command IN ('ingest', 'rescore', 'amend')),
  arguments TEXT NOT NULL,
  note TEXT NOT NULL,
  replacing INTEGER NOT NULL, -- it was allowed to override stored results
  added INTEGER NOT NULL DEFAULT 0, -- these four count scores
  replaced INTEGER NOT NULL DEFAULT 0,
  unchanged INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0,
  predictions INTEGER NOT NULL DEFAULT 0, -- these two count cases
  memberships INTEGER NOT NULL DEFAULT 0,
  retracted_at TEXT) STRICT;

INSERT INTO run SELECT * FROM temp.earlier_run;

DROP TABLE temp.earlier_run;

CREATE TABLE run_reading ( -- how a run read the files that have one header
  run INTEGER REFERENCES run, reading INTEGER REFERENCES content,
  PRIMARY KEY (run, reading)) STRICT, WITHOUT ROWID;

CREATE TABLE run_amendment ( -- the changes that an amend run made; they stay when it is retracted
  run INTEGER REFERENCES run, position INTEGER,
  kind TEXT NOT NULL CHECK (kind IN ('role', 'factor', 'attribute', 'set')),
  name TEXT NOT NULL, old_label TEXT NOT NULL, new_label TEXT NOT NULL,
  PRIMARY KEY (run, position)) STRICT, WITHOUT ROWID;

CREATE TABLE run_original ( -- what an amended run supplied; the other tables hold it as amended
  run INTEGER PRIMARY KEY REFERENCES run,
  amendments TEXT NOT NULL, -- their uids, in the order in which they apply, between spaces
  data BLOB NOT NULL) STRICT;

CREATE TABLE row_checksum ( -- of the rows of each table, by group
  name TEXT, block INTEGER, sums BLOB NOT NULL,
  PRIMARY KEY (name, block)) STRICT, WITHOUT ROWID;

CREATE TABLE row_pack ( -- derived, for speed: some of the rows of one group of a table, packed
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, key INTEGER NOT NULL, data BLOB NOT NULL) STRICT;

CREATE INDEX row_pack_by_key ON row_pack (name, key);

CREATE TABLE score_bundle ( -- derived, for speed: in place of score_pack, the short series of neighbouring cells
  metric INTEGER NOT NULL REFERENCES metric, number INTEGER NOT NULL, data BLOB NOT NULL,
  UNIQUE (metric, number)) STRICT;

-- ceteris 0.1 checks the format before it waits for the lock, and not after. Each of its changes adds or
-- retracts a run or a plan, so these triggers stop it.
CREATE TABLE write_permit (format INTEGER PRIMARY KEY) STRICT; -- has a row only inside a transaction

-- +goose StatementBegin
CREATE TRIGGER permit_new_run BEFORE INSERT ON run WHEN NOT EXISTS (SELECT 1 FROM write_permit)
BEGIN SELECT RAISE(ABORT, 'only ceteris 0.2 or later can change this warehouse: upgrade ceteris'); END;

CREATE TRIGGER permit_retracted_run BEFORE UPDATE OF retracted_at ON run WHEN NOT EXISTS (SELECT 1 FROM write_permit)
BEGIN SELECT RAISE(ABORT, 'only ceteris 0.2 or later can change this warehouse: upgrade ceteris'); END;

CREATE TRIGGER permit_new_plan BEFORE INSERT ON plan WHEN NOT EXISTS (SELECT 1 FROM write_permit)
BEGIN SELECT RAISE(ABORT, 'only ceteris 0.2 or later can change this warehouse: upgrade ceteris'); END;

CREATE TRIGGER permit_retracted_plan BEFORE UPDATE OF retracted_at ON plan WHEN NOT EXISTS (SELECT 1 FROM write_permit)
BEGIN SELECT RAISE(ABORT, 'only ceteris 0.2 or later can change this warehouse: upgrade ceteris'); END;
-- +goose StatementEnd
