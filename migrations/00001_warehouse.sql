-- +goose Up
PRAGMA application_id = 1129600082; -- "CTTR"

CREATE TABLE benchmark (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;

CREATE TABLE run ( -- never deleted; retracting one deletes its facts
  id INTEGER PRIMARY KEY,
  benchmark INTEGER NOT NULL REFERENCES benchmark,
  uid TEXT NOT NULL UNIQUE, -- survives merge, so merging twice adds nothing
  at TEXT NOT NULL,
  command TEXT NOT NULL CHECK (command IN ('ingest', 'rescore')),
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

CREATE TABLE run_file (
  run INTEGER REFERENCES run, path TEXT, size INTEGER NOT NULL, sha256 TEXT NOT NULL,
  PRIMARY KEY (run, path)) STRICT, WITHOUT ROWID;

CREATE TABLE run_column ( -- how a run read a column; 'varying' rules out a replicate attribute
  benchmark INTEGER REFERENCES benchmark,
  role TEXT CHECK (role IN ('factor', 'held', 'attribute', 'varying')),
  name TEXT, run INTEGER REFERENCES run,
  PRIMARY KEY (benchmark, role, name, run)) STRICT, WITHOUT ROWID;

CREATE TABLE plan ( -- an amendment is another row
  benchmark INTEGER REFERENCES benchmark, at TEXT, toml TEXT NOT NULL, retracted_at TEXT,
  PRIMARY KEY (benchmark, at)) STRICT;

CREATE TABLE metric (
  id INTEGER PRIMARY KEY, benchmark INTEGER NOT NULL REFERENCES benchmark,
  name TEXT NOT NULL COLLATE NOCASE, -- in lower case
  UNIQUE (benchmark, name)) STRICT;

CREATE TABLE run_metric ( -- the highest run gives the direction
  metric INTEGER REFERENCES metric, run INTEGER REFERENCES run,
  better TEXT NOT NULL CHECK (better IN ('lower', 'higher')),
  declared INTEGER NOT NULL, -- the user gave the direction
  computed INTEGER NOT NULL, -- from predictions
  PRIMARY KEY (metric, run)) STRICT, WITHOUT ROWID;

CREATE TABLE condition (
  id INTEGER PRIMARY KEY, benchmark INTEGER NOT NULL REFERENCES benchmark,
  label TEXT NOT NULL, -- its factors, sorted by name; '' for none
  UNIQUE (benchmark, label)) STRICT;

CREATE TABLE factor (
  condition INTEGER REFERENCES condition, name TEXT, value TEXT NOT NULL,
  PRIMARY KEY (condition, name)) STRICT, WITHOUT ROWID;

CREATE TABLE replicate (
  id INTEGER PRIMARY KEY, condition INTEGER NOT NULL REFERENCES condition,
  label TEXT NOT NULL, UNIQUE (condition, label)) STRICT;

CREATE TABLE attribute ( -- counts only while it has one value in each replicate, over all runs
  name TEXT, replicate INTEGER REFERENCES replicate, run INTEGER REFERENCES run,
  value TEXT NOT NULL,
  PRIMARY KEY (name, replicate, run)) STRICT, WITHOUT ROWID;

CREATE TABLE split (
  id INTEGER PRIMARY KEY, replicate INTEGER NOT NULL REFERENCES replicate,
  label TEXT NOT NULL, UNIQUE (replicate, label)) STRICT;

CREATE TABLE split_pack ( -- derived, for speed: some of a condition's replicates and splits, packed
  id INTEGER PRIMARY KEY, condition INTEGER NOT NULL REFERENCES condition, data BLOB NOT NULL) STRICT;

CREATE INDEX split_pack_by_condition ON split_pack (condition);

CREATE TABLE cell (
  id INTEGER PRIMARY KEY, condition INTEGER NOT NULL REFERENCES condition,
  family TEXT NOT NULL, strategy TEXT NOT NULL, noise_block TEXT NOT NULL,
  UNIQUE (condition, family, strategy, noise_block)) STRICT;

CREATE TABLE content ( -- case sets, outcomes and predictions, each stored once
  id INTEGER PRIMARY KEY, sha256 BLOB NOT NULL UNIQUE, data BLOB NOT NULL) STRICT;

CREATE TABLE evidence ( -- what cells must share on a split; 0, '' and NULL are unrecorded
  id INTEGER PRIMARY KEY, sha256 BLOB NOT NULL UNIQUE,
  cases INTEGER REFERENCES content, truth INTEGER REFERENCES content, checksum INTEGER NOT NULL,
  fingerprint TEXT NOT NULL, n_test INTEGER NOT NULL, n_train INTEGER NOT NULL,
  held TEXT NOT NULL CHECK (held = '' OR json_valid(held))) STRICT;

CREATE TABLE definition ( -- what a strategy must keep; '' is unrecorded
  id INTEGER PRIMARY KEY, blocks TEXT NOT NULL, implementation TEXT NOT NULL,
  UNIQUE (blocks, implementation)) STRICT;

CREATE TABLE score ( -- a row for each change; the highest run is current
  metric INTEGER REFERENCES metric, cell INTEGER REFERENCES cell,
  split INTEGER REFERENCES split, run INTEGER REFERENCES run,
  value REAL, -- NULL: the fit failed
  evidence INTEGER REFERENCES evidence, definition INTEGER REFERENCES definition,
  PRIMARY KEY (metric, cell, split, run)) STRICT, WITHOUT ROWID;

CREATE TABLE score_echo ( -- what a run supplied that its score rows do not show, such as equal rows
  run INTEGER NOT NULL REFERENCES run,
  metric INTEGER NOT NULL REFERENCES metric, cell INTEGER NOT NULL REFERENCES cell,
  first_split INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (run, metric, cell, first_split)) STRICT;

CREATE TABLE run_series ( -- the stretches in which a run's scores lie, so that finding them needs no scan
  run INTEGER REFERENCES run, metric INTEGER REFERENCES metric, cell INTEGER REFERENCES cell,
  first_split INTEGER NOT NULL, last_split INTEGER NOT NULL,
  PRIMARY KEY (run, metric, cell, first_split)) STRICT, WITHOUT ROWID;

CREATE TABLE score_pack ( -- derived, for speed: current scores from first_split on, packed
  metric INTEGER NOT NULL REFERENCES metric, cell INTEGER NOT NULL REFERENCES cell,
  first_split INTEGER NOT NULL, data BLOB NOT NULL,
  UNIQUE (metric, cell, first_split)) STRICT;

CREATE TABLE prediction ( -- the highest run is current
  cell INTEGER REFERENCES cell, split INTEGER REFERENCES split, run INTEGER REFERENCES run,
  evidence INTEGER NOT NULL REFERENCES evidence, definition INTEGER REFERENCES definition,
  data INTEGER NOT NULL REFERENCES content,
  positive TEXT NOT NULL, -- the class whose probability a bare prediction gives
  status INTEGER NOT NULL CHECK (status IN (0, 1, 2)), -- complete, some missing, marked failed
  PRIMARY KEY (split, cell, run)) STRICT, WITHOUT ROWID;

CREATE INDEX prediction_by_run ON prediction (run);

CREATE TABLE prediction_echo ( -- as supplied, where a result beat it or an earlier run filled its blanks
  cell INTEGER REFERENCES cell, split INTEGER REFERENCES split, run INTEGER REFERENCES run,
  evidence INTEGER NOT NULL REFERENCES evidence, definition INTEGER REFERENCES definition,
  data INTEGER NOT NULL REFERENCES content, positive TEXT NOT NULL,
  status INTEGER NOT NULL CHECK (status IN (0, 1, 2)),
  PRIMARY KEY (run, split, cell)) STRICT, WITHOUT ROWID;

CREATE TABLE membership ( -- '' in a cell role means all; the highest run is current
  split INTEGER REFERENCES split, family TEXT, strategy TEXT, noise_block TEXT,
  role TEXT CHECK (role IN ('train', 'test', 'preprocess', 'tune')), run INTEGER REFERENCES run,
  cases INTEGER NOT NULL REFERENCES content, size INTEGER NOT NULL,
  PRIMARY KEY (split, family, strategy, noise_block, role, run)) STRICT, WITHOUT ROWID;

CREATE INDEX membership_by_run ON membership (run);

CREATE TABLE overlap ( -- derived: test sets that share cases with a set used for fitting
  test INTEGER REFERENCES content, used INTEGER REFERENCES content,
  PRIMARY KEY (test, used)) STRICT, WITHOUT ROWID;

CREATE VIEW score_history AS
SELECT b.name AS benchmark, k.label AS condition, r.label AS replicate, p.label AS split,
  c.family, c.strategy, c.noise_block, m.name AS metric, s.value,
  iif(s.value IS NULL, 'failed', 'ok') AS status, s.run,
  (SELECT min(n.run) FROM score n
    WHERE (n.metric, n.cell, n.split) = (s.metric, s.cell, s.split) AND n.run > s.run) AS replaced_by
FROM score s JOIN metric m ON m.id = s.metric JOIN cell c ON c.id = s.cell
  JOIN split p ON p.id = s.split JOIN replicate r ON r.id = p.replicate
  JOIN condition k ON k.id = c.condition JOIN benchmark b ON b.id = k.benchmark;

CREATE VIEW scores AS
SELECT benchmark, condition, replicate, split, family, strategy, noise_block, metric, value, status, run
FROM score_history -- the first test spares most rows the second's lookup
WHERE iif(run >= (SELECT coalesce(max(id), 0) FROM run WHERE replaced > 0), true, replaced_by IS NULL);

CREATE VIEW replicate_means AS
SELECT benchmark, condition, replicate, family, strategy, noise_block, metric,
  iif(count(value) = count(*), avg(value), NULL) AS value,
  count(*) AS splits, count(*) - count(value) AS failed
FROM scores GROUP BY benchmark, condition, replicate, family, strategy, noise_block, metric;

CREATE VIEW factors AS
SELECT b.name AS benchmark, k.label AS condition, f.name, f.value
FROM factor f JOIN condition k ON k.id = f.condition JOIN benchmark b ON b.id = k.benchmark;

CREATE VIEW attributes AS
WITH seen AS (
  SELECT k.benchmark, k.label AS condition, r.label AS replicate, a.name,
    min(a.value) AS value, min(a.value) < max(a.value) AS varies
  FROM attribute a JOIN replicate r ON r.id = a.replicate JOIN condition k ON k.id = r.condition
  GROUP BY a.name, a.replicate)
SELECT b.name AS benchmark, condition, replicate, seen.name, value
FROM seen JOIN benchmark b ON b.id = seen.benchmark
WHERE (seen.benchmark, seen.name) NOT IN (
  SELECT benchmark, name FROM seen WHERE varies
  UNION SELECT benchmark, name FROM run_column WHERE role = 'varying');

CREATE VIEW metrics AS
SELECT b.name AS benchmark, m.name AS metric,
  (SELECT better FROM run_metric WHERE metric = m.id ORDER BY run DESC LIMIT 1) AS better
FROM metric m JOIN benchmark b ON b.id = m.benchmark;

CREATE VIEW runs AS
SELECT r.id AS run, b.name AS benchmark, r.at, r.command, r.arguments, r.note,
  (SELECT count(*) FROM run_file WHERE run = r.id) AS files,
  r.added, r.replaced, r.unchanged, r.failed, r.predictions, r.memberships, r.retracted_at
FROM run r JOIN benchmark b ON b.id = r.benchmark;

CREATE VIEW run_files AS SELECT run, path, size, sha256 FROM run_file;
