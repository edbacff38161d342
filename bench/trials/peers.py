"""Runs an Optuna sampler for record.go, which sends problems and outcomes as lines of JSON.

The sampler keeps its defaults and gets the help that a careful user would give it: an ordered
choice is an integer index, and a crashed trial is told the worst outcome seen so far.
"""

import json
import sys
import time
import warnings

import optuna


def suggest(trial, params):
    setting = {}
    for p in params:
        name, values = p["Name"], p["Values"]
        if p["Parent"] and setting.get(p["Parent"]) not in p["Under"]:
            continue
        if p["Ordered"]:
            value = values[trial.suggest_int(name, 0, len(values) - 1)]
        elif values:
            value = trial.suggest_categorical(name, values)
        else:
            value = getattr(trial, "suggest_" + p["Type"])(name, p["Min"], p["Max"], log=p["Log"])
        setting[name] = str(value)
    return setting


def optimize(sampler, problem):
    options = {"constraints_func": lambda trial: trial.user_attrs["limits"]} if problem["Constraints"] else {}
    count, worst = problem["Objectives"], None
    study = optuna.create_study(sampler=sampler(seed=problem["Seed"], **options), directions=["minimize"] * count)
    for _ in range(problem["Budget"]):
        start = time.perf_counter()
        trial = study.ask()
        setting = suggest(trial, problem["Params"])
        print(json.dumps({"Setting": setting, "Seconds": time.perf_counter() - start}), flush=True)
        outcomes = json.loads(sys.stdin.readline()) or worst
        if outcomes is None:
            study.tell(trial, state=optuna.trial.TrialState.FAIL)
            continue
        worst = max(worst or outcomes, outcomes)
        trial.set_user_attr("limits", outcomes[count:])
        study.tell(trial, outcomes[:count])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    samplers = {"optuna-gp": optuna.samplers.GPSampler, "optuna-tpe": optuna.samplers.TPESampler}
    while line := sys.stdin.readline():
        optimize(samplers[sys.argv[1]], json.loads(line))
