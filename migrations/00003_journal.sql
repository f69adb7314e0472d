-- +goose Up
-- The tables journal and content are now the truth, and every other table is made from them. The store reads
-- the older tables before this runs, and fills the new ones afterwards, in the same transaction.

CREATE TABLE journal ( -- row 0 is the table of contents, and each other row is a run; the entry is JSON
  id INTEGER PRIMARY KEY, entry TEXT NOT NULL, sha256 BLOB NOT NULL) STRICT;

CREATE TABLE pack ( -- the current facts, packed for reading: each benchmark's outline, and then its pieces
  id INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;

CREATE TABLE replaced_score ( -- the rows of score that a later run has replaced
  metric INTEGER REFERENCES metric, cell INTEGER REFERENCES cell,
  split INTEGER REFERENCES split, run INTEGER REFERENCES run, replaced_by INTEGER NOT NULL REFERENCES run,
  PRIMARY KEY (metric, cell, split, run)) STRICT, WITHOUT ROWID;

DROP TABLE overlap;
DROP TABLE prediction_echo;
DROP TABLE row_checksum;
DROP TABLE row_pack;
DROP TABLE run_amendment;
DROP TABLE run_original;
DROP TABLE run_reading;
DROP TABLE run_series;
DROP TABLE score_bundle;
DROP TABLE score_echo;
DROP TABLE score_pack;
DROP TABLE split_pack;
DROP INDEX IF EXISTS membership_by_run;
DROP INDEX IF EXISTS prediction_by_run;

DROP TABLE run_metric;

CREATE TABLE run_metric ( -- the highest run gives the direction
  metric INTEGER REFERENCES metric, run INTEGER REFERENCES run,
  better TEXT NOT NULL CHECK (better IN ('lower', 'higher', 'neither')),
  declared INTEGER NOT NULL, -- the user gave the direction
  computed INTEGER NOT NULL, -- from predictions
  PRIMARY KEY (metric, run)) STRICT, WITHOUT ROWID;

DROP TABLE evidence;

CREATE TABLE evidence ( -- what cells must share on a split; 0, '' and NULL are unrecorded
  id INTEGER PRIMARY KEY,
  cases INTEGER REFERENCES content, truth INTEGER REFERENCES content, checksum INTEGER NOT NULL,
  fingerprint TEXT NOT NULL, n_test INTEGER NOT NULL, n_train INTEGER NOT NULL, held TEXT NOT NULL) STRICT;

DROP TABLE definition;

CREATE TABLE definition ( -- what a strategy must keep; '' is unrecorded
  id INTEGER PRIMARY KEY, blocks TEXT NOT NULL, implementation TEXT NOT NULL) STRICT;
