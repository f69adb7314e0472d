"""Bootstrap intervals of early minus block_a, for one split to a replicate. Times SciPy's part on stderr."""

import csv
import sys
import time
from collections import defaultdict

import numpy as np
from scipy.stats import bootstrap

SIGNS = {"early": 1, "block_a": -1}

cells: defaultdict[tuple[str, str, str], defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
with open(sys.argv[1], newline="") as file:
    for n, snr, replicate, _, family, strategy, _, value in csv.reader(file):
        if strategy in SIGNS:
            cells[n, snr, family][replicate] += SIGNS[strategy] * float(value)
differences = np.array([list(replicates.values()) for replicates in cells.values()])

start = time.perf_counter()
# The fastest way: all intervals share their resamples.
result = bootstrap((differences,), np.mean, axis=1, n_resamples=9999, batch=50, method="percentile")
print(f"{time.perf_counter() - start:.6f}", file=sys.stderr)

print("n,snr,family,conf_low,conf_high")
for cell, low, high in zip(cells, *result.confidence_interval, strict=True):
    print(*cell, low, high, sep=",")
