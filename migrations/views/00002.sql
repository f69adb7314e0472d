-- The stored views of format 2. They hold no data, so an upgrade or a repair drops them and runs this file.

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
