CREATE VIRTUAL TABLE temp.unpack USING unpack;

-- CROSS JOIN fixes the order of the loops, so that labels are looked up by index and tested before
-- anything is decoded. Evidence is not joined: a lookup by case needs unpack's arguments to come from one table.
CREATE TEMP VIEW labelled_splits AS
SELECT b.name AS benchmark, k.label AS condition, r.label AS replicate, s.label AS split, s.id AS split_id
FROM benchmark b CROSS JOIN condition k ON k.benchmark = b.id
  CROSS JOIN replicate r ON r.condition = k.id CROSS JOIN split s ON s.replicate = r.id;

CREATE TEMP VIEW prediction_sets AS
SELECT s.*, c.family, c.strategy, c.noise_block, p.data, p.status, p.run,
  (SELECT cases FROM evidence WHERE id = p.evidence) AS cases,
  (SELECT truth FROM evidence WHERE id = p.evidence) AS truth
FROM labelled_splits s CROSS JOIN prediction p ON p.split = s.split_id CROSS JOIN cell c ON c.id = p.cell
WHERE NOT EXISTS (SELECT 1 FROM prediction n WHERE (n.split, n.cell) = (p.split, p.cell) AND n.run > p.run);

CREATE TEMP VIEW predictions AS
SELECT benchmark, condition, replicate, split, family, strategy, noise_block,
  u.case_id AS "case", u.case_id, u.truth, u.time, u.event, u.prediction, u.loss, u.probabilities,
  iif(p.status = 0, 'ok', 'failed') AS status, p.run, u.cluster, u.survival, u.case_scores
FROM prediction_sets p CROSS JOIN unpack(p.cases, p.truth, p.data) u;

CREATE TEMP VIEW cases AS
WITH current AS NOT MATERIALIZED (
  SELECT * FROM membership m WHERE NOT EXISTS (SELECT 1 FROM membership n
    WHERE (n.split, n.family, n.strategy, n.noise_block, n.role)
      = (m.split, m.family, m.strategy, m.noise_block, m.role) AND n.run > m.run)),
sets AS (
  SELECT s.benchmark, s.condition, s.replicate, s.split,
    CAST(nullif(m.family, '') AS TEXT) AS family, CAST(nullif(m.strategy, '') AS TEXT) AS strategy,
    CAST(nullif(m.noise_block, '') AS TEXT) AS noise_block, m.role, m.cases
  FROM labelled_splits s CROSS JOIN current m ON m.split = s.split_id
  UNION ALL
  SELECT benchmark, condition, replicate, split, family, strategy, noise_block, CAST('test' AS TEXT), cases
  FROM prediction_sets p WHERE NOT EXISTS (SELECT 1 FROM current m
    WHERE (m.split, m.family, m.strategy, m.noise_block, m.role, m.cases)
      = (p.split_id, p.family, p.strategy, p.noise_block, 'test', p.cases)))
SELECT benchmark, condition, replicate, split, family, strategy, noise_block, role, u.case_id AS "case", u.case_id
FROM sets CROSS JOIN unpack(sets.cases, NULL, NULL) u;
