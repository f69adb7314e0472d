"""Write sklearn.json: seeded predictions with ties, and their scores by scikit-learn and scikit-survival.

In this folder: python sklearn_reference.py
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
import sksurv
from numpy.typing import NDArray
from sklearn import metrics
from sksurv.metrics import integrated_brier_score
from sksurv.util import Surv

Array = NDArray[Any]
Case = dict[str, object]

rng = np.random.default_rng(1)


def case(name: str, columns: dict[str, Array], scores: dict[str, float], positive: str = "") -> Case:
    return {
        "Name": name,
        "Source": f"scikit-learn {sklearn.__version__}",
        "Columns": {header: values.tolist() for header, values in columns.items()},
        "Positive": positive,
        "Scores": {metric: None if np.isnan(value) else value for metric, value in scores.items()},
    }


def label_scores(truth: Array, predicted: Array) -> dict[str, float]:
    return {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "f1_macro": metrics.f1_score(truth, predicted, average="macro"),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
    }


def regression(n: int, offset: float) -> Case:
    truth = np.round(offset + rng.normal(size=n), 1)
    predicted = np.round(truth + rng.normal(0, 0.6, n), 1)
    scores = {
        "mse": metrics.mean_squared_error(truth, predicted),
        "rmse": metrics.root_mean_squared_error(truth, predicted),
        "mae": metrics.mean_absolute_error(truth, predicted),
        "r2": metrics.r2_score(truth, predicted),
    }
    return case(f"regression about {offset}", {"truth": truth, "prediction": predicted}, scores)


def binary(n: int, labels: Array, positive: str) -> Case:
    hit = rng.random(n) < 0.35
    p = np.round(np.clip(0.35 + 0.3 * hit + rng.normal(0, 0.35, n), 0, 1), 1)
    scores = label_scores(hit, p > 0.5) | {
        "brier": metrics.brier_score_loss(hit, p),
        "log_loss": metrics.log_loss(hit, p),
        "auc": metrics.roc_auc_score(hit, p),
        "average_precision": metrics.average_precision_score(hit, p),
        "f1": metrics.f1_score(hit, p > 0.5),
    }
    return case(f"binary {labels}", {"truth": labels[hit.astype(int)], "prediction": p}, scores, positive)


def by_class(n: int, labels: Array, present: int, positive: str = "") -> Case:
    k = len(labels)
    index = rng.integers(present, size=n)
    p = np.array([rng.multinomial(16, rng.dirichlet(1 + np.eye(k)[i])) for i in index]) / 16
    truth = labels[index]
    scores = label_scores(truth, labels[p.argmax(axis=1)]) | {
        "brier": metrics.brier_score_loss(truth, p, labels=labels),
        "log_loss": metrics.log_loss(truth, p, labels=labels),
        "auc": metrics.roc_auc_score(truth, p[:, 1] if k == 2 else p, multi_class="ovr", labels=labels),
    }
    if positive:
        own = p[:, list(labels).index(positive)]
        scores["average_precision"] = metrics.average_precision_score(truth, own, pos_label=positive)
        scores["f1"] = metrics.f1_score(truth, labels[p.argmax(axis=1)], pos_label=positive)
    elif present == k:
        scores["average_precision"] = metrics.average_precision_score(truth, p, average="macro")
    columns = {f"prediction_{label}": p[:, j] for j, label in enumerate(labels)}
    return case(f"{present} of {k} class columns", {"truth": truth} | columns, scores, positive)


def hard_labels(n: int, labels: Array) -> Case:
    truth = rng.choice(labels[:-1], n)
    predicted = np.where(rng.random(n) < 0.6, truth, rng.choice(labels, n))
    return case(f"labels {labels}", {"truth": truth, "prediction": predicted}, label_scores(truth, predicted))


def survival(n: int, grid: list[float]) -> Case:
    """Tie events with events, and censorings with censorings: at a mixed tie scikit-survival weighs differently."""
    risk = np.round(rng.normal(size=n), 1)
    event = rng.random(n) < 0.6
    time = np.ceil(rng.exponential(3 / np.exp(risk))) + 0.5 * ~event
    curves = np.round(np.exp(-np.outer(np.exp(risk), grid) / 3), 2)
    followed = Surv.from_arrays(event, time)
    columns = {"time": time, "event": event.astype(int)} | {f"survival_{t}": curves[:, j] for j, t in enumerate(grid)}
    scores = {"ibrier": integrated_brier_score(followed, followed, curves, grid)}
    return case("survival curves", columns, scores) | {"Source": f"scikit-survival {sksurv.__version__}"}


def cases() -> Iterator[Case]:
    yield regression(40, 0)
    yield regression(25, 1e6)
    yield binary(60, np.array([0, 1]), "")
    yield binary(30, np.array(["well", "ill"]), "ill")
    yield binary(30, np.array([1, 2]), "2")
    yield by_class(30, np.array(["no", "yes"]), 2, "yes")
    yield by_class(40, np.array(["a", "b", "c"]), 3)
    yield by_class(20, np.array([0, 1, 2]), 2)
    yield by_class(45, np.arange(2, 11), 9)
    yield hard_labels(30, np.array([-1, 1, 2, 10]))
    yield hard_labels(30, np.array(["a", "b", "c", "d"]))
    yield by_class(30, np.array(["ill", "well"]), 2, "ill")
    yield survival(60, [1, 2.5, 3, 6])


lines = (json.dumps(c, separators=(",", ":")) for c in cases())
Path("sklearn.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
