"""Which of three blocks of predictors are worth measuring?

The outcome depends strongly on rna, a little on methy, and not at all on cnv. Each family is fitted
to every combination of the blocks. Each replicate is a fresh draw.

    python omics.py > omics.csv
"""

import itertools

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.metrics import mean_squared_error

N_TRAIN, N_TEST = 150, 500
COLUMNS = {"rna": range(0, 5), "methy": range(5, 10), "cnv": range(10, 15)}
FAMILIES = {"linear": RidgeCV(), "forest": RandomForestRegressor(30, min_samples_leaf=3, random_state=0)}


def main() -> None:
    combinations = [blocks for size in (1, 2, 3) for blocks in itertools.combinations(COLUMNS, size)]
    print("replicate,family,strategy,mse")
    for replicate in range(1, 16):
        rng = np.random.default_rng(replicate)
        x = rng.standard_normal((N_TRAIN + N_TEST, 15))
        y = x[:, 0] + 0.6 * x[:, 1] + 0.5 * x[:, 5] + rng.standard_normal(len(x))
        for (family, model), blocks in itertools.product(FAMILIES.items(), combinations):
            chosen = x[:, [column for block in blocks for column in COLUMNS[block]]]
            predicted = model.fit(chosen[:N_TRAIN], y[:N_TRAIN]).predict(chosen[N_TRAIN:])
            print(replicate, family, "_".join(blocks), round(mean_squared_error(y[N_TRAIN:], predicted), 6), sep=",")


if __name__ == "__main__":
    main()
