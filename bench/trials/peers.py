"""Runs an Optuna sampler for record.go, which sends problems and outcomes as lines of JSON.

The sampler keeps its defaults and gets the help that a careful user would give it: an ordered
choice is an integer index, and a crashed trial is told the worst outcome seen so far.
"""

import json
import sys
import time
import warnings

import optuna

SAMPLERS = {"optuna-gp": optuna.samplers.GPSampler, "optuna-tpe": optuna.samplers.TPESampler}


def suggest_value(trial, param):
    name = param["Name"]
    values = param["Values"]
    if param["Ordered"]:
        return values[trial.suggest_int(name, 0, len(values) - 1)]
    if param["Type"] == "choice":
        return trial.suggest_categorical(name, values)
    if param["Type"] == "int":
        return trial.suggest_int(name, param["Min"], param["Max"], log=param["Log"])
    return trial.suggest_float(name, param["Min"], param["Max"], log=param["Log"])


def suggest_setting(trial, params):
    """Each active parameter's value, as text."""
    setting: dict[str, str] = {}
    for param in params:
        active = not param["Parent"] or setting.get(param["Parent"]) in param["Under"]
        if active:
            setting[param["Name"]] = str(suggest_value(trial, param))
    return setting


def create_study(sampler, problem):
    options = {"seed": problem["Seed"]}
    if problem["Constraints"]:
        options["constraints_func"] = lambda trial: trial.user_attrs["constraints"]
    return optuna.create_study(sampler=sampler(**options), directions=["minimize"] * problem["Objectives"])


def evaluate(setting, seconds):
    """Has record.go run a trial. Returns the objectives and then the constraints, or None for a crash."""
    print(json.dumps({"Setting": setting, "Seconds": seconds}), flush=True)
    return json.loads(sys.stdin.readline())


def optimize(sampler, problem):
    study = create_study(sampler, problem)
    objectives = problem["Objectives"]
    worst = None
    for _ in range(problem["Budget"]):
        start = time.perf_counter()
        trial = study.ask()
        setting = suggest_setting(trial, problem["Params"])
        outcomes = evaluate(setting, time.perf_counter() - start)

        if outcomes is None:
            outcomes = worst
        if outcomes is None:
            study.tell(trial, state=optuna.trial.TrialState.FAIL)
            continue
        if worst is None or outcomes > worst:
            worst = outcomes
        trial.set_user_attr("constraints", outcomes[objectives:])
        study.tell(trial, outcomes[:objectives])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    for line in sys.stdin:
        optimize(SAMPLERS[sys.argv[1]], json.loads(line))
