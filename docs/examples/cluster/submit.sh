#!/bin/bash
# Submits a task for each replicate that has a gap, and then the job that gathers them. Run it again after a failure.
set -euo pipefail
ceteris check --db study.db --jobs replicate -o missing.csv || [ $? = 3 ] # 3 means that there are gaps

# Slurm numbers the tasks of an array only up to MaxArraySize - 1, which is 1000 by default. So a task's number is a
# position in a list of replicates, and a long list makes several arrays.
fits=
while mapfile -t -n "${ARRAY_SIZE:-1000}" replicates && [ "${#replicates[@]}" -gt 0 ]; do
  job=$(sbatch --parsable --array "1-${#replicates[@]}" fit.sbatch "${replicates[@]}")
  fits+=:${job%%;*}
done < <(tail -n +2 missing.csv)
sbatch ${fits:+--dependency "afterany$fits"} gather.sbatch
