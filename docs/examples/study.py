"""Does a second block of predictors help, and what does a block of pure noise cost?

The outcome depends on blocks a and b, and on a product of the two. Block z is independent of
everything. Each replicate is a fresh draw, and all models share its training and test cases.

    python study.py > scores.csv              # the whole study
    python study.py --replicate 7 > 7.csv     # one job of it
"""

import argparse
import csv
import hashlib
import itertools
import sys
from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor, StackingRegressor
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

REPLICATES = range(1, 21)
N_TRAIN = (100, 400)
N_TEST = 500
ERROR_SD = {"low": 2, "high": 1}  # by signal-to-noise ratio
COLUMNS = {"a": range(0, 4), "b": range(4, 8), "z": range(8, 28)}
FAMILIES = {
    "linear": RidgeCV(alphas=np.logspace(-1, 3, 9)),
    "forest": RandomForestRegressor(50, min_samples_leaf=3, max_features=0.5, random_state=0),
    "svm": SVR(C=3),
}
MODELS = (  # strategy, noise block, blocks
    ("block_a", "none", "a"),
    ("block_b", "none", "b"),
    ("early", "none", "a+b"),
    ("early", "z", "a+b+z"),
    ("late", "none", "a+b"),
    ("late", "z", "a+b+z"),
)


def fingerprint(ids: Iterable[object]) -> str:
    return hashlib.sha256("\n".join(sorted(map(str, ids))).encode()).hexdigest()[:16]


def on_blocks(family: str, blocks: list[str]) -> BaseEstimator:
    columns = [column for block in blocks for column in COLUMNS[block]]
    return make_pipeline(make_column_transformer(("passthrough", columns)), FAMILIES[family])


def model(family: str, strategy: str, blocks: list[str]) -> BaseEstimator:
    """Late integration stacks a model of each block; the others fit one model to all their blocks."""
    if strategy != "late":
        return on_blocks(family, blocks)
    parts = [(block, on_blocks(family, [block])) for block in blocks]
    return StackingRegressor(parts, Ridge(), cv=3)


def scores(n: int, snr: str, replicate: int) -> Iterator[tuple[object, ...]]:
    rng = np.random.default_rng([n, ERROR_SD[snr], replicate])
    x = rng.standard_normal((n + N_TEST, 28))
    a, b = x[:, COLUMNS["a"]].T, x[:, COLUMNS["b"]].T
    y = a[0] + 0.7 * a[1] + 0.5 * b[0] + np.abs(b[1]) + 0.8 * a[0] * b[0]
    y += rng.normal(0, ERROR_SD[snr], len(y))
    train, test = np.split(rng.permutation(len(y)), [n])

    for family, (strategy, noise_block, blocks) in itertools.product(FAMILIES, MODELS):
        fitted = model(family, strategy, blocks.split("+")).fit(x[train], y[train])
        mse = round(mean_squared_error(y[test], fitted.predict(x[test])), 6)
        yield n, snr, replicate, family, strategy, noise_block, mse, blocks, len(test), fingerprint(test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--replicate", type=int, help="fit only this replicate, in every condition")
    only: int | None = parser.parse_args().replicate

    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["n", "snr", "replicate", "family", "strategy", "noise_block", "mse", "blocks", "n_test", "cases"])
    for n, snr, replicate in itertools.product(N_TRAIN, ERROR_SD, REPLICATES if only is None else [only]):
        out.writerows(scores(n, snr, replicate))


if __name__ == "__main__":
    main()
