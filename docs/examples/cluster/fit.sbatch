#!/bin/bash
#SBATCH --time=00:10:00
# Task i fits the replicate that is argument i. A file gets its name only when it is complete.
set -euo pipefail
replicate=${!SLURM_ARRAY_TASK_ID}
result=results/$replicate.csv
mkdir -p results
"${PYTHON:-python}" ../study.py --replicate "$replicate" > "$result.part"
mv "$result.part" "$result"
