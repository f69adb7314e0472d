#!/bin/bash
#SBATCH --array=1-20
#SBATCH --time=00:10:00
# One task fits one replicate. A file gets its name only when it is complete.
set -euo pipefail
result=results/$SLURM_ARRAY_TASK_ID.csv
mkdir -p results
"${PYTHON:-python}" ../study.py --replicate "$SLURM_ARRAY_TASK_ID" > "$result.part"
mv "$result.part" "$result"
