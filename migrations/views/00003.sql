-- The stored views of format 3. They hold no data, so an upgrade or a repair drops them and runs this file.

-- Without statistics SQLite takes every table for large, and plans some joins of these views in quadratic time.
-- These fixed ones describe no study. They are chosen so that it reaches cells through their condition, reads a
-- cell's scores in order, and never tries every cell on every split. A user's ANALYZE may replace them.
ANALYZE sqlite_schema;
DELETE FROM sqlite_stat1 WHERE tbl IN ('benchmark', 'metric', 'condition', 'cell', 'replicate', 'split', 'score');
INSERT INTO sqlite_stat1 VALUES
  ('benchmark', 'sqlite_autoindex_benchmark_1', '1 1'),
  ('metric', 'sqlite_autoindex_metric_1', '1 1 1'),
  ('condition', 'sqlite_autoindex_condition_1', '1000 1000 1'),
  ('cell', 'sqlite_autoindex_cell_1', '8000 8 4 2 1'),
  ('replicate', 'sqlite_autoindex_replicate_1', '100000 100 1'),
  ('split', 'sqlite_autoindex_split_1', '1000000 10 1'),
  ('score', 'score', '100000 100000 100 1 1');

-- The joins state every equality, also the implied ones, so that SQLite can go from any label to its rows by index.
CREATE VIEW score_history AS
SELECT b.name AS benchmark, k.label AS condition, r.label AS replicate, p.label AS split,
  c.family, c.strategy, c.noise_block, m.name AS metric, s.value,
  iif(s.value IS NULL, 'failed', 'ok') AS status, s.run,
  (SELECT replaced_by FROM replaced_score n
    WHERE (n.metric, n.cell, n.split, n.run) = (s.metric, s.cell, s.split, s.run)) AS replaced_by
FROM benchmark b JOIN metric m ON m.benchmark = b.id JOIN condition k ON k.benchmark = b.id
  JOIN cell c ON c.condition = k.id JOIN replicate r ON r.condition = k.id JOIN split p ON p.replicate = r.id
  JOIN score s ON s.metric = m.id AND s.cell = c.id AND s.split = p.id;

CREATE VIEW scores AS
SELECT b.name AS benchmark, k.label AS condition, r.label AS replicate, p.label AS split,
  c.family, c.strategy, c.noise_block, m.name AS metric, s.value,
  iif(s.value IS NULL, 'failed', 'ok') AS status, s.run
FROM benchmark b JOIN metric m ON m.benchmark = b.id JOIN condition k ON k.benchmark = b.id
  JOIN cell c ON c.condition = k.id JOIN replicate r ON r.condition = k.id JOIN split p ON p.replicate = r.id
  JOIN score s ON s.metric = m.id AND s.cell = c.id AND s.split = p.id
WHERE CASE -- the first two tests spare most rows the last one's lookup
  WHEN s.run > (SELECT coalesce(max(run), 0) FROM replaced_score) THEN true
  WHEN s.split NOT IN (SELECT split FROM replaced_score) THEN true
  ELSE NOT EXISTS (SELECT 1 FROM replaced_score n
    WHERE (n.metric, n.cell, n.split, n.run) = (s.metric, s.cell, s.split, s.run)) END;

CREATE VIEW replicate_means AS
SELECT benchmark, condition, replicate, family, strategy, noise_block, metric,
  iif(count(value) = count(*), avg(value), NULL) AS value,
  count(*) AS splits, count(*) - count(value) AS failed
FROM scores GROUP BY benchmark, metric, condition, family, strategy, noise_block, replicate;

CREATE VIEW factors AS
SELECT b.name AS benchmark, k.label AS condition, f.name, f.value
FROM factor f JOIN condition k ON k.id = f.condition JOIN benchmark b ON b.id = k.benchmark;

CREATE VIEW attributes AS
SELECT b.name AS benchmark, k.label AS condition, r.label AS replicate, a.name, a.value
FROM attribute a JOIN replicate r ON r.id = a.replicate JOIN condition k ON k.id = r.condition
  JOIN benchmark b ON b.id = k.benchmark
WHERE (b.id, a.name) NOT IN (SELECT benchmark, name FROM run_column WHERE role = 'varying');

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
