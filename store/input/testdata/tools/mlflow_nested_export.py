"""Write search_runs() of a SQLite store, with parent runs and an infinite score."""

import math
import os
import tempfile

os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="true", LOGNAME="user")

import mlflow

FOLDS = {"linear": (0.2, 0.4), "tree": (0.3, math.inf)}

with tempfile.TemporaryDirectory() as store:
    mlflow.set_tracking_uri(f"sqlite:///{store}/mlflow.db")
    experiment = mlflow.create_experiment("nested", artifact_location=f"file://{store}")
    for family, scores in FOLDS.items():
        with mlflow.start_run(experiment_id=experiment):
            mlflow.log_param("family", family)
            mlflow.log_metric("mse", sum(scores) / len(scores))
            for fold, mse in enumerate(scores):
                with mlflow.start_run(experiment_id=experiment, nested=True):
                    mlflow.log_params({"family": family, "fold": fold})
                    mlflow.log_metric("mse", mse)
    mlflow.search_runs([experiment]).to_csv("mlflow-nested.csv", index=False)
