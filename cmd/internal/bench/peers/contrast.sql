-- The key rules out duplicates, so equal counts stand for the audit, and no join is needed.
WITH replicates AS (
  SELECT n, snr, family, replicate,
    2 * avg(if(strategy = 'early', value, -value)) AS difference,
    sum(if(strategy = 'early', 1, -1)) AS unpaired
  FROM scores WHERE metric = 'mse' AND (strategy = 'early' OR strategy = 'block_a')
  GROUP BY ALL)
SELECT n, snr, family, count(*) AS replicates,
  if(bool_and(unpaired = 0), avg(difference), error('unpaired scores')) AS estimate,
  stddev(difference) AS sd_diff
FROM replicates GROUP BY n, snr, family ORDER BY n, snr, family;
