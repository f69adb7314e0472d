#!/bin/bash
#SBATCH --time=00:10:00
# The only job that opens the warehouse. The plan lets check name the replicates that never arrived.
set -euo pipefail
ceteris ingest results --db study.db --condition n --condition snr
ceteris check --db study.db --jobs replicate > missing.csv
ceteris report --db study.db -o report.html
