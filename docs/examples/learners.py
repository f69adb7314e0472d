"""Writes learners.csv: made-up scores of seven survival models on twelve cohorts, with one fit missing."""

import csv
import random
from pathlib import Path

# How much each model adds to a cohort's C-index, on average.
GAINS = {
    "km": 0.0,
    "clin": 0.11,
    "lasso": 0.05,
    "forest": 0.07,
    "boost": 0.06,
    "block_lasso": 0.10,
    "block_forest": 0.13,
}


def main() -> None:
    draw = random.Random(1)
    with Path(__file__).with_suffix(".csv").open("w", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["replicate", "split", "strategy", "cindex", "ibrier"])
        for cohort in range(1, 13):
            signal, risk = draw.uniform(0.5, 1.6), draw.uniform(0.15, 0.22)
            for model, gain in GAINS.items():
                own = gain * signal + draw.gauss(0, 0.02)
                for split in (1, 2, 3):
                    cindex = 0.5 if model == "km" else 0.5 + own + draw.gauss(0, 0.015)
                    ibrier = risk - 0.25 * (cindex - 0.5) + draw.gauss(0, 0.006)
                    if (cohort, split, model) != (7, 3, "boost"):
                        rows.writerow([cohort, split, model, round(cindex, 4), round(ibrier, 4)])


if __name__ == "__main__":
    main()
