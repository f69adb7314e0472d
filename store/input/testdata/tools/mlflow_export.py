"""Write search_runs() of a local file store, with a FAILED run that carries a score."""

import contextlib
import itertools
import os
import tempfile

os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="true", LOGNAME="user")

import mlflow
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.tree import DecisionTreeRegressor

FAMILIES = {"linear": Ridge(), "tree": DecisionTreeRegressor(max_depth=3, random_state=0)}
STRATEGIES = {"single": 2, "early": 5}


def fit(family: str, strategy: str, seed: int, crash: bool = False) -> None:
    x, y = make_friedman1(200, random_state=seed)
    x = x[:, : STRATEGIES[strategy]]
    with mlflow.start_run():
        mlflow.log_params({"family": family, "strategy": strategy, "seed": seed})
        predicted = FAMILIES[family].fit(x[:100], y[:100]).predict(x[100:])
        mlflow.log_metric("mse", mean_squared_error(y[100:], predicted))
        if crash:
            raise RuntimeError("the job died after logging one score")
        mlflow.log_metric("r2", r2_score(y[100:], predicted))


with tempfile.TemporaryDirectory() as store:
    mlflow.set_tracking_uri(f"file://{store}/mlruns")
    for family, strategy, seed in itertools.product(FAMILIES, STRATEGIES, (1, 2, 3)):
        with contextlib.suppress(RuntimeError):
            fit(family, strategy, seed, crash=(family, strategy, seed) == ("tree", "early", 3))
    mlflow.search_runs().to_csv("mlflow-runs.csv")
    fit("tree", "early", 3)
    mlflow.search_runs().to_csv("mlflow-retried.csv", index=False)
