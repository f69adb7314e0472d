"""Write GridSearchCV's cv_results_ as users do: DataFrame(...).to_csv()."""

import pandas as pd
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import make_scorer, median_absolute_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

FOLDS = KFold(3, shuffle=True, random_state=1)


def write(search: GridSearchCV, path: str, index: bool = True) -> None:
    pd.DataFrame(search.cv_results_).to_csv(path, index=index)


x, y = load_diabetes(return_X_y=True)
grid = {"alpha": [0.1, 1.0, -1.0]}  # a negative penalty fails to fit
write(GridSearchCV(Ridge(), grid, scoring="neg_mean_squared_error", cv=FOLDS).fit(x, y), "sklearn-single.csv")

scoring = {
    "neg_mean_squared_error": "neg_mean_squared_error",
    "r2": "r2",
    "mae": "neg_mean_absolute_error",  # negated, under a name that says lower is better
    "medae": make_scorer(median_absolute_error, greater_is_better=False),
}
write(GridSearchCV(Ridge(), grid, scoring=scoring, refit=False, cv=FOLDS).fit(x, y), "sklearn-renamed.csv")

grids = [
    {"model": [Ridge()], "model__alpha": [0.1, 1.0]},
    {"model": [DecisionTreeRegressor(random_state=0)], "model__max_depth": [2, None]},
]
write(GridSearchCV(Pipeline([("model", Ridge())]), grids, cv=FOLDS).fit(x, y), "sklearn-pipeline.csv", index=False)

x, y = load_breast_cancer(return_X_y=True)
search = GridSearchCV(
    DecisionTreeClassifier(random_state=0),
    {"max_depth": [1, 3, 0], "criterion": ["gini", "entropy"]},  # depth 0 fails to fit
    scoring=["accuracy", "roc_auc", "neg_log_loss"],
    refit=False,
    return_train_score=True,
    cv=FOLDS,
)
write(search.fit(x, y), "sklearn-multi.csv")
