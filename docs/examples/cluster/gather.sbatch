#!/bin/bash
#SBATCH --time=00:10:00
# The only job that writes to the warehouse. It exits 3, with no report, if missing.csv lists a replicate.
set -euo pipefail
if compgen -G 'results/*.csv' > /dev/null; then # there are none if every task failed
  ceteris ingest results --db study.db
fi
ceteris check --db study.db --jobs replicate -o missing.csv
ceteris report --db study.db -o report.html
