"""Write trials_dataframe() of a study with a finished, a pruned, a failed and a running trial."""

import optuna
from optuna.trial import TrialState

study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed=0))
for ending in (TrialState.COMPLETE, TrialState.COMPLETE, TrialState.PRUNED, TrialState.FAIL, TrialState.RUNNING):
    trial = study.ask()
    alpha = trial.suggest_float("alpha", 0, 1)
    trial.report(alpha / 2, step=0)
    if ending == TrialState.COMPLETE:
        study.tell(trial, alpha)
    elif ending != TrialState.RUNNING:
        study.tell(trial, state=ending)
study.trials_dataframe().to_csv("optuna-trials.csv")
